seissolc_module(meshes USES seissolc_mesh PRIVATE seissolc_text seissolc_hdf5 HDF5::HDF5 MPI::MPI_C)
