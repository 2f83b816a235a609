add_library(mesh_support OBJECT support.c)
target_link_libraries(mesh_support PUBLIC seissolc_mesh PkgConfig::CRITERION)

seissolc_test(mesh SOURCES test_arrival.c test_box.c test_build.c test_locate.c test_overlap.c test_quality.c
              USES mesh_support)
if(SEISSOLC_IO)
  # The tests write PUML files, with the HDF5 that the reader uses.
  seissolc_test(mesh_files SOURCES files.c test_gmsh.c test_puml.c test_samples.c
                USES mesh_support test_support seissolc_meshes HDF5::HDF5 MPI::MPI_C)
  seissolc_test(partition SOURCES test_partition.c USES mesh_support seissolc_partition)
  seissolc_mpi_test(slices SOURCES test_slices.c ../comm/check.c USES seissolc_meshes HDF5::HDF5 MPI::MPI_C RANKS 2 7)
endif()
