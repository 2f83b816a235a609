seissolc_test(seissol SOURCES test_import.c test_namelist.c USES run_seissolc seissolc_io seissolc_hdf5)
