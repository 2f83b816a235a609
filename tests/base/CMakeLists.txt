seissolc_test(base SOURCES test_base.c USES seissolc_base)
