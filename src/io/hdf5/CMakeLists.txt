find_package(Threads REQUIRED)
seissolc_module(hdf5 USES seissolc_comm
                PRIVATE seissolc_mesh seissolc_text HDF5::HDF5 MPI::MPI_C Threads::Threads)
