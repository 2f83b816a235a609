# Parallel HDF5, for any directory to link.
add_library(seissolc_hdf5 INTERFACE)
target_link_libraries(seissolc_hdf5 INTERFACE HDF5::HDF5 MPI::MPI_C)

seissolc_add_modules(text meshes points)
