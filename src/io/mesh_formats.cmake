# The readers of PUML and Gmsh meshes, and seissolc_hdf5: HDF5, serial or parallel, for any directory to link.
find_package(HDF5 REQUIRED COMPONENTS C)
add_library(seissolc_hdf5 INTERFACE)
target_link_libraries(seissolc_hdf5 INTERFACE HDF5::HDF5)
if(HDF5_IS_PARALLEL)
  find_package(MPI REQUIRED COMPONENTS C)
  target_link_libraries(seissolc_hdf5 INTERFACE MPI::MPI_C)
endif()

seissolc_module(mesh_io
  SOURCES gmsh.c gmsh_scanner.c mesh_file.c mesh_source.c mesh_tags.c puml.c tag_table.c xdmf.c
  USES seissolc_mesh
  PRIVATE seissolc_hdf5)
