if(NOT SEISSOLC_IO)
  return()
endif()
seissolc_test(io
  SOURCES sample.c scratch.c test_config.c test_model.c test_output.c test_stations.c test_tree.c
  USES seissolc_io)
