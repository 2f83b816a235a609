seissolc_test_program(fuzz "main.c;mutate.c;targets.c" "seissolc_io;tensorgen_chain")
add_test(NAME fuzz COMMAND test_fuzz)
set_tests_properties(fuzz PROPERTIES LABELS quick TIMEOUT 900
                     ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;OMP_NUM_THREADS=1")
