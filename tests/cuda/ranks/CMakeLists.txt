# Several ranks, each with a stand-in for its card.
function(wrap target)
  list(TRANSFORM ARGN PREPEND LINKER:--wrap=)
  target_link_options(${target} PRIVATE ${ARGN})
endfunction()
set(card_calls cudaGetDeviceCount cudaSetDevice cudaGetDeviceProperties)

seissolc_mpi_test(cuda_parts SOURCES node.c node_cards.c test_parts.c USES rank_trials standin_solver cuda_standin RANKS 3)
wrap(test_cuda_parts ${card_calls} halo_create halo_begin halo_end clock_seconds)
if(2 IN_LIST SEISSOLC_ADJOINT_ORDERS)
  seissolc_mpi_test(cuda_adjoint SOURCES test_adjoint.c USES rank_trials standin_solver cuda_standin RANKS 2 SLOW)
endif()

# The program itself. As objects, the stand-in's device and kernels come before its own.
if(SEISSOLC_IO)
  add_executable(seissolc_spied node_cards.c spy.c $<TARGET_OBJECTS:seissolc> $<TARGET_OBJECTS:standin_solver>
                 $<TARGET_OBJECTS:standin_kernels>)
  set_target_properties(seissolc_spied PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(seissolc_spied PRIVATE cuda_standin standin_runtime seissolc_cli seissolc_comm_mpi seissolc_all
                        standin_solver)
  wrap(seissolc_spied ${card_calls} comm_start comm_stop)
  seissolc_test(cuda_program SLOW SOURCES test_program.c ../../support/program.c USES test_support)
  target_compile_definitions(test_cuda_program PRIVATE PROGRAM="$<TARGET_FILE:seissolc_spied>" MPIRUN="${SEISSOLC_MPIRUN}")
  add_dependencies(test_cuda_program seissolc_spied)
endif()
