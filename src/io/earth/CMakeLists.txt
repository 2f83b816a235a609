pkg_check_modules(PROJ REQUIRED IMPORTED_TARGET proj)
# netCDF must be built on the HDF5 that the rest links. Debian's parallel build has a name and a folder of its own.
find_library(NETCDF_LIBRARY NAMES netcdf_mpi netcdf REQUIRED)
find_path(NETCDF_INCLUDE_DIR netcdf.h HINTS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/netcdf/mpi/include REQUIRED)
add_library(seissolc_netcdf INTERFACE)
target_include_directories(seissolc_netcdf SYSTEM INTERFACE ${NETCDF_INCLUDE_DIR})
target_link_libraries(seissolc_netcdf INTERFACE ${NETCDF_LIBRARY})

seissolc_module(earth USES seissolc_config seissolc_text PRIVATE PkgConfig::PROJ seissolc_netcdf m)
