seissolc_test(values SOURCES evaluating.c test_formulas.c USES test_support seissolc_setup)
