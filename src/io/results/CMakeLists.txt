seissolc_module(results USES seissolc_model PRIVATE seissolc_hdf5)
