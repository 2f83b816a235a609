seissolc_test(io SOURCES test_config.c test_decimal.c test_model.c test_text.c test_tree.c USES test_support seissolc_setup)
