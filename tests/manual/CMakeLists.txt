# What README.md, CONTRIBUTING.md and docs/*.md show.
seissolc_python_test(manual_links SCRIPT links.py)
if(NOT SEISSOLC_SANITIZE) # Python cannot load a sanitized library.
  seissolc_python_test(manual_examples SCRIPT examples.py NEEDS h5py matplotlib mpi4py netCDF4 obspy scipy xarray yaml
                       ARGS ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
endif()
