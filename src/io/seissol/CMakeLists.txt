seissolc_module(seissol USES seissolc_yaml PRIVATE seissolc_hdf5)
