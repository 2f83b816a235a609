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
seissolc_mpi_test(alarm SOURCES check.c test_alarm.c RANKS 4)
seissolc_mpi_test(lifeline SOURCES check.c test_lifeline.c RANKS 2)
target_link_options(test_lifeline PRIVATE LINKER:--wrap=listen)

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

if(SEISSOLC_IO)
  seissolc_test_program(stalled "check.c;stalled.c" "seissolc_cli;seissolc_comm_mpi")
  # Each is skipped where network namespaces cannot be made.
  function(hosts_test name program)
    add_test(NAME hosts_${name} COMMAND ${ARGN})
    set_tests_properties(hosts_${name} PROPERTIES LABELS "slow;ranks" TIMEOUT 150 SKIP_RETURN_CODE 77 ENVIRONMENT
      "${SEISSOLC_MPI_ENVIRONMENT};SEISSOLC=$<TARGET_FILE:${program}>;MPIRUN=${MPIEXEC_EXECUTABLE};ORDER=2;LENGTH=400;TIMEOUT=1;PAUSE=1.5;LIMIT=100")
  endfunction()
  hosts_test(same_bits seissolc ${PROJECT_SOURCE_DIR}/bench/hosts same 4)
  hosts_test(cut_while_stepping seissolc ${PROJECT_SOURCE_DIR}/bench/hosts cut 2)
  hosts_test(cut_in_a_collective test_stalled ${PROJECT_SOURCE_DIR}/bench/hosts cut 3)
  hosts_test(unknown_names seissolc ${PROJECT_SOURCE_DIR}/bench/network 2 0 ${CMAKE_CURRENT_SOURCE_DIR}/unknown-names)
endif()
