seissolc_test(plan SOURCES ../io/scratch.c test_plan.c USES seissolc_io)
seissolc_program_test(check test_check.c ../io/sample.c USES seissolc_base SLOW)
target_compile_definitions(test_check PRIVATE MPIRUN="${SEISSOLC_MPIRUN}")
set_property(TEST check APPEND PROPERTY LABELS ranks)
