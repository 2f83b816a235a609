find_package(OpenMP REQUIRED COMPONENTS C)
seissolc_test(earth
  SOURCES netcdf_maker.c support.c test_average.c test_elevation.c test_grids.c test_projection.c
          test_conventions.c test_rasters.c test_rock.c test_row_grids.c
          test_samples.c test_tables.c
  USES test_support seissolc_setup NetCDF::NetCDF OpenMP::OpenMP_C)
seissolc_mpi_test(earth_parts SOURCES parts.c USES seissolc_setup RANKS 3 ARGS ${CMAKE_CURRENT_SOURCE_DIR}/parts.yaml)
