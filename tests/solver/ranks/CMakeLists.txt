# The solver on several ranks. tests/cuda has the coupled case, and runs the same trials on the stand-in.
add_library(rank_trials OBJECT gradients.c part.c trial.c)
target_link_libraries(rank_trials PUBLIC coupled_case seissolc_comm_mpi)
target_include_directories(rank_trials PUBLIC . ${PROJECT_SOURCE_DIR}/tests/cuda)
# scripts/gpu-check needs the library on a machine with neither Criterion nor MPI.
if(NOT SEISSOLC_TESTS OR NOT SEISSOLC_MPI)
  return()
endif()

seissolc_mpi_test(solver_parts SOURCES test_parts.c USES rank_trials seissolc_solver OpenMP::OpenMP_C RANKS 2 5)
target_link_options(test_solver_parts PRIVATE LINKER:--wrap=halo_begin,--wrap=halo_poll,--wrap=comm_first_failure)
set_tests_properties(solver_parts_5 PROPERTIES LABELS "slow;ranks")

if(2 IN_LIST SEISSOLC_ADJOINT_ORDERS)
  seissolc_mpi_test(adjoint SOURCES test_adjoint.c USES rank_trials seissolc_solver RANKS 1 2 3)
  target_link_options(test_adjoint PRIVATE LINKER:--wrap=alloc_machine_bytes,--wrap=alloc_pages)
  set_tests_properties(adjoint_1 adjoint_3 PROPERTIES LABELS "slow;ranks")
endif()
