seissolc_test(mesh SOURCES box_test.c build_test.c locate_test.c support.c USES seissolc_mesh)
if(SEISSOLC_IO)
  # The tests write PUML files, with the HDF5 that the reader uses.
  seissolc_test(mesh_files SOURCES files.c gmsh_test.c puml_test.c samples_test.c support.c
                USES test_support seissolc_meshes seissolc_hdf5)
  seissolc_test(partition SOURCES partition_test.c support.c USES seissolc_partition seissolc_mesh)
  seissolc_mpi_test(slices SOURCES slices_test.c USES seissolc_meshes seissolc_hdf5 RANKS 2 7)
endif()
