if(NOT SEISSOLC_IO)
  return()
endif()
include(mesh_formats.cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
seissolc_module(io
  SOURCES config.c config_keys.c model.c model_materials.c model_mesh.c model_points.c model_ranks.c model_receivers.c
          model_sources.c output.c seismograms.c station_table.c stations.c summary.c table.c text.c tree.c tree_parse.c
          tree_set.c
  USES seissolc_solver
  PRIVATE seissolc_mesh_io seissolc_partition PkgConfig::YAML)
