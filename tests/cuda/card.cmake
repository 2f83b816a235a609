# What nvcc or hipcc builds. scripts/gpu-check runs it on a card.
add_card_tools(seissolc_solver tensorgen_${SEISSOLC_GPU} "")
if(SEISSOLC_SEARCH)
  list(GET SEISSOLC_GPU_CARDS -1 card)
  seissolc_card_family(family ${card})
  add_variants(${SEISSOLC_SEARCH} ${family} tensorgen_${SEISSOLC_GPU} "" BACKEND ${SEISSOLC_GPU})
endif()
list(GET SEISSOLC_ORDERS -1 order)
add_test(NAME agree COMMAND agree ${SEISSOLC_GPU} ${order} 2 200)
add_test(NAME check_adjoint COMMAND check_adjoint ${SEISSOLC_GPU} ${order})
add_test(NAME without_card COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/without-card $<TARGET_FILE:card> $<TARGET_FILE:seissolc>
                                   ${SEISSOLC_GPU} ${order})
set_tests_properties(agree check_adjoint without_card PROPERTIES LABELS "quick;card" SKIP_RETURN_CODE 77)

foreach(example IN LISTS TENSORGEN_EXAMPLES)
  add_example(${example}_${SEISSOLC_GPU} ${example} BACKEND ${SEISSOLC_GPU} TEST ORACLE ${example}_oracle)
  set_tests_properties(${example}_${SEISSOLC_GPU} PROPERTIES LABELS "quick;kernels;${SEISSOLC_GPU}")
endforeach()

# The report on resources comes from the one compilation that each program gets.
if(SEISSOLC_TESTS AND sm_90 IN_LIST SEISSOLC_GPU_CARDS)
  foreach(order IN LISTS SEISSOLC_ORDERS)
    foreach(program IN ITEMS waves_o${order}_double_cuda waves_o${order}_single_cuda
                             waves_o${order}_double_cuda_sm_80 waves_o${order}_single_cuda_sm_80)
      if(NOT TARGET ${program})
        continue()
      endif()
      set_property(TARGET ${program} PROPERTY CUDA_COMPILER_LAUNCHER sh ${CMAKE_CURRENT_SOURCE_DIR}/record-resources
                   ${CMAKE_CURRENT_BINARY_DIR}/${program}.resources ${CMAKE_CUDA_COMPILER_LAUNCHER})
    endforeach()
  endforeach()
  seissolc_test(cuda_resources SOURCES test_resources.c USES seissolc_all_kernels seissolc_base)
  target_compile_definitions(test_cuda_resources PRIVATE LOG_DIR="${CMAKE_CURRENT_BINARY_DIR}")
elseif(SEISSOLC_TESTS)
  message(STATUS "The test of registers and shared memory is left out: it needs code for sm_90")
endif()
