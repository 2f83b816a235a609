seissolc_module(results USES seissolc_setup PRIVATE seissolc_hdf5)
