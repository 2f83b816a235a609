seissolc_test(plan SOURCES test_plan.c USES test_support seissolc_io)
seissolc_test(check SOURCES test_check.c USES run_seissolc SLOW)
set_property(TEST check APPEND PROPERTY LABELS ranks)
