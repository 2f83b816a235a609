seissolc_test(points
  SOURCES case.c loaded.c test_files.c test_formats.c test_ground.c test_receivers.c test_samples.c test_sources.c
          test_stations.c test_time_functions.c
  USES test_support seissolc_setup)
seissolc_mpi_test(point_ranks SOURCES ../comm/check.c case.c ranks.c USES seissolc_setup RANKS 3)
