# These tests start the program as a user does.
function(seissolc_program_test name)
  seissolc_test(${name} SOURCES program.c ../io/scratch.c ${ARGN})
  target_compile_definitions(test_${name} PRIVATE PROGRAM="$<TARGET_FILE:seissolc>")
  add_dependencies(test_${name} seissolc)
endfunction()

seissolc_program_test(cli test_commands.c test_progress.c USES seissolc_cli)
if(SEISSOLC_IO)
  seissolc_program_test(runs records.c ../io/sample.c test_runs.c USES seissolc_base)
  if(6 IN_LIST SEISSOLC_ORDERS)
    seissolc_program_test(reference records.c test_reference.c USES seissolc_io SLOW)
  endif()
endif()
