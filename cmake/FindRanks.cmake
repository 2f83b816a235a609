# Finds what several ranks need. The file formats bring MPI, METIS (target METIS::METIS) and parallel HDF5 with them.
# Without them MPI is used if it is wanted and present, and SEISSOLC_MPI is turned off otherwise.
if(NOT SEISSOLC_IO)
  if(SEISSOLC_MPI)
    find_package(MPI QUIET COMPONENTS C)
  endif()
  if(NOT MPI_C_FOUND)
    set(SEISSOLC_MPI OFF)
  endif()
  return()
endif()

if(NOT SEISSOLC_MPI)
  message(FATAL_ERROR "The file formats need MPI. Add -DSEISSOLC_IO=OFF to build the proxy alone.")
endif()
find_package(MPI REQUIRED COMPONENTS C)

find_path(METIS_INCLUDE_DIR metis.h HINTS ${METIS_ROOT} ENV METIS_ROOT PATH_SUFFIXES include)
find_library(METIS_LIBRARY metis HINTS ${METIS_ROOT} ENV METIS_ROOT PATH_SUFFIXES lib lib64)
if(NOT METIS_INCLUDE_DIR OR NOT METIS_LIBRARY)
  message(FATAL_ERROR "METIS was not found. Install it (libmetis-dev on Debian), or set METIS_ROOT.")
endif()
add_library(METIS::METIS UNKNOWN IMPORTED)
set_target_properties(METIS::METIS PROPERTIES IMPORTED_LOCATION ${METIS_LIBRARY}
                      INTERFACE_INCLUDE_DIRECTORIES ${METIS_INCLUDE_DIR} INTERFACE_LINK_LIBRARIES m)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C)
if(NOT HDF5_IS_PARALLEL AND NOT HDF5_PROVIDES_PARALLEL) # HDF5 2 says the latter.
  message(FATAL_ERROR "Found only a serial HDF5. Install a parallel one (libhdf5-openmpi-dev on Debian) or set "
                      "HDF5_ROOT, and configure an empty build directory.")
endif()
