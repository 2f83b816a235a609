seissolc_test(start SOURCES test_cores.c test_start.c ${PROJECT_SOURCE_DIR}/src/comm/mpi_absent.c
              USES run_seissolc seissolc_comm)
if(NOT SEISSOLC_MPI)
  return()
endif()
list(JOIN SEISSOLC_MPI_ENVIRONMENT " " settings)
target_compile_definitions(test_start PRIVATE MPI_ENVIRONMENT="${settings}")

seissolc_test_program(crash "check.c;crash.c" "seissolc_cli;seissolc_comm_mpi")
target_compile_definitions(test_start PRIVATE CRASH="$<TARGET_FILE:test_crash>")
add_dependencies(test_start test_crash)

seissolc_mpi_test(exchanges SOURCES check.c test_exchanges.c RANKS 1 2 5)

# This one has its own copy of mpi.c, which cuts messages at 4 kB as the real one does at 1 GB.
seissolc_mpi_test(collectives SOURCES check.c test_collectives.c ${PROJECT_SOURCE_DIR}/src/comm/mpi.c
                  USES MPI::MPI_C RANKS 2 7)
target_compile_definitions(test_collectives PRIVATE PIECE_BYTES=4096)

if(SEISSOLC_IO)
  target_sources(test_start PRIVATE test_prediction.c)
  target_compile_definitions(test_start PRIVATE MODEL="$<TARGET_FILE:scaling-model>"
                             FIND_LEAKS="${SEISSOLC_MPI_FIND_LEAKS}")
  add_dependencies(test_start scaling-model)
endif()
