seissolc_test(results SOURCES test_records.c test_restart.c test_text.c ../cli/program.c ../io/scratch.c USES seissolc_io)
target_compile_definitions(test_results PRIVATE PROGRAM="$<TARGET_FILE:seissolc>")
add_dependencies(test_results seissolc)
seissolc_mpi_test(rows SOURCES rows.c ../comm/check.c USES seissolc_results RANKS 1 3)

seissolc_python_test(formats SCRIPT formats.py NEEDS h5py obspy)
seissolc_python_test(signals SCRIPT signalling.py)
set(SEISSOLC_KILLS 3 CACHE STRING "How often the test `kills` kills its run")
seissolc_python_test(kills SCRIPT kills.py ARGS ${SEISSOLC_KILLS})
