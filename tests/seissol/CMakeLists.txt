seissolc_program_test(seissol test_import.c test_namelist.c USES seissolc_io seissolc_hdf5)
