# The readers of PUML and Gmsh meshes, and seissolc_hdf5: parallel HDF5, for any directory to link.
add_library(seissolc_hdf5 INTERFACE)
target_link_libraries(seissolc_hdf5 INTERFACE HDF5::HDF5 MPI::MPI_C)

seissolc_module(mesh_io
  SOURCES gmsh.c gmsh_scanner.c mesh_file.c mesh_slices.c mesh_source.c mesh_tags.c puml.c tag_table.c xdmf.c
  USES seissolc_mesh
  PRIVATE seissolc_hdf5)
