# What `scripts/gpu-check --stand-in` runs, and the test that it does.
set(cli ${PROJECT_SOURCE_DIR}/src/cli)
add_executable(seissolc_standin ${cli}/main.c ${cli}/proxy.c ${cli}/run_absent.c)
target_compile_definitions(seissolc_standin PRIVATE SEISSOLC_VERSION="${PROJECT_VERSION}")
target_link_libraries(seissolc_standin PRIVATE seissolc_cli seissolc_comm_mpi standin_solver)

add_custom_target(all_standin)
add_dependencies(all_standin seissolc_standin card_standin bandwidth_standin agree_standin check_adjoint_standin
                 waves_o2_double_standin_test waves_o2_single_standin_test)
foreach(example IN LISTS TENSORGEN_EXAMPLES)
  add_dependencies(all_standin ${example}_standin_test)
endforeach()

# The sanitizers would take minutes over what the other tests have covered.
if(SEISSOLC_SANITIZE)
  return()
endif()
set(as_c sm_80 standin_runtime _standin BACKEND cuda AS_C standin_runtime)
if(SEISSOLC_SEARCH)
  add_variants(${SEISSOLC_SEARCH} ${as_c})
  return()
endif()
add_variants(${CMAKE_CURRENT_SOURCE_DIR}/tuning/search.txt ${as_c})
set_target_properties(variants_o2_double_standin PROPERTIES EXCLUDE_FROM_ALL OFF)
if(2 IN_LIST SEISSOLC_ADJOINT_ORDERS)
  add_test(NAME gpu_check COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rehearse ${PROJECT_BINARY_DIR})
  set_tests_properties(gpu_check PROPERTIES LABELS "slow;standin" TIMEOUT 600 ENVIRONMENT OMP_NUM_THREADS=1)
endif()
