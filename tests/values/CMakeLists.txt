seissolc_test(values SOURCES evaluating.c test_easi.c test_fields.c test_formulas.c
              USES test_support seissolc_setup NetCDF::NetCDF)
