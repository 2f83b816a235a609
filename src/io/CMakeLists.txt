if(NOT SEISSOLC_IO)
  return()
endif()

# Parallel HDF5, for any directory to link.
add_library(seissolc_hdf5 INTERFACE)
target_link_libraries(seissolc_hdf5 INTERFACE HDF5::HDF5 MPI::MPI_C)

# A module uses only those before it.
add_library(seissolc_io INTERFACE)
foreach(module IN ITEMS text config meshes earth points model plan seissol results fields report inverse)
  add_subdirectory(${module})
  target_link_libraries(seissolc_io INTERFACE seissolc_${module})
endforeach()
