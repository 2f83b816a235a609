# The readers of PUML and Gmsh meshes.
find_package(HDF5 REQUIRED COMPONENTS C)
set(hdf5_libraries HDF5::HDF5)
if(HDF5_IS_PARALLEL)
  find_package(MPI REQUIRED COMPONENTS C)
  list(APPEND hdf5_libraries MPI::MPI_C)
endif()
seissolc_module(mesh_io
  SOURCES gmsh.c gmsh_scanner.c mesh_file.c mesh_source.c mesh_tags.c puml.c tag_table.c xdmf.c
  USES seissolc_mesh
  PRIVATE ${hdf5_libraries})
