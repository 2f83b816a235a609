seissolc_module(seissol USES seissolc_yaml PRIVATE seissolc_hdf5 HDF5::HDF5 MPI::MPI_C)
