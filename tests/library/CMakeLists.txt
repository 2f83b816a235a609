# libseissolc.so as a caller sees it, and the Python package.
find_package(OpenMP REQUIRED COMPONENTS C)
seissolc_test(library SOURCES test_library.c USES seissolc_shared test_support HDF5::HDF5 MPI::MPI_C OpenMP::OpenMP_C)
set_property(TEST library APPEND PROPERTY ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0) # Else it counts as in use.
seissolc_mpi_test(library_ranks SOURCES ranks.c ../comm/check.c USES seissolc_shared MPI::MPI_C RANKS 3)

# Built here too, for the warnings and the lint.
add_library(watch_example OBJECT ${PROJECT_SOURCE_DIR}/examples/library/watch.c)
target_link_libraries(watch_example PRIVATE seissolc_shared)

if(SEISSOLC_SANITIZE) # Python cannot load a sanitized library.
  return()
endif()
set(needs h5py netCDF4 obspy tqdm xarray)
seissolc_python_test(python_package SCRIPT package.py NEEDS ${needs})
seissolc_python_test(python_ranks SCRIPT on_ranks.py NEEDS ${needs} mpi4py)
seissolc_python_test(python_notebooks SCRIPT notebooks.py NEEDS ${needs} ipykernel nbclient)
seissolc_python_test(benchmark SCRIPT benchmark.py NEEDS ${needs})
