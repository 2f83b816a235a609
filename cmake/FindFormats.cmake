# Finds the libraries of the file formats other than HDF5: the targets PkgConfig::YAML, PkgConfig::CJSON,
# PkgConfig::XML, PkgConfig::PROJ, Lua::Lua, GeoTIFF::GeoTIFF and NetCDF::NetCDF.
if(NOT SEISSOLC_IO)
  return()
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(XML REQUIRED IMPORTED_TARGET libxml-2.0)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(PROJ REQUIRED IMPORTED_TARGET proj>=8)

find_package(Lua 5.3 REQUIRED)
add_library(Lua::Lua INTERFACE IMPORTED)
set_target_properties(Lua::Lua PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${LUA_INCLUDE_DIR}"
                      INTERFACE_LINK_LIBRARIES "${LUA_LIBRARIES}")

# libgeotiff often comes with no pkg-config file, and with its headers in a folder of their own.
pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET libtiff-4>=4.1)
find_path(GEOTIFF_INCLUDE_DIR geo_normalize.h PATH_SUFFIXES geotiff libgeotiff REQUIRED)
find_library(GEOTIFF_LIBRARY geotiff REQUIRED)
add_library(GeoTIFF::GeoTIFF UNKNOWN IMPORTED)
set_target_properties(GeoTIFF::GeoTIFF PROPERTIES IMPORTED_LOCATION ${GEOTIFF_LIBRARY}
                      INTERFACE_INCLUDE_DIRECTORIES ${GEOTIFF_INCLUDE_DIR} INTERFACE_LINK_LIBRARIES PkgConfig::TIFF)

# Debian keeps the MPI build in a folder of its own, and its pkg-config file names the serial build's headers.
set(places ${NETCDF_ROOT} $ENV{NETCDF_ROOT} /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/netcdf/mpi)
find_path(NETCDF_MPI_INCLUDE_DIR netcdf_meta.h HINTS ${places} PATH_SUFFIXES include)
find_library(NETCDF_MPI_LIBRARY NAMES netcdf_mpi netcdf NAMES_PER_DIR HINTS ${places} PATH_SUFFIXES lib lib64)
if(NETCDF_MPI_INCLUDE_DIR)
  file(STRINGS ${NETCDF_MPI_INCLUDE_DIR}/netcdf_meta.h parallel REGEX "define +NC_HAS_PARALLEL4 +1")
endif()
# A serial netCDF would bring a second HDF5 into the program.
if(NOT NETCDF_MPI_LIBRARY OR NOT parallel)
  unset(NETCDF_MPI_INCLUDE_DIR CACHE)
  unset(NETCDF_MPI_LIBRARY CACHE)
  message(FATAL_ERROR "Found no netCDF that was built on a parallel HDF5. Install one (libnetcdf-mpi-dev on Debian), "
                      "or set NETCDF_ROOT.")
endif()
add_library(NetCDF::NetCDF UNKNOWN IMPORTED)
set_target_properties(NetCDF::NetCDF PROPERTIES IMPORTED_LOCATION ${NETCDF_MPI_LIBRARY}
                      INTERFACE_INCLUDE_DIRECTORIES ${NETCDF_MPI_INCLUDE_DIR})
