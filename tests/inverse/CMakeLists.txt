seissolc_test(inverse SOURCES test_processing.c test_observed.c test_smoothing.c test_travel_time.c
              USES test_support seissolc_all)
seissolc_python_test(gradients SCRIPT gradients.py NEEDS h5py obspy scipy)
seissolc_python_test(adjoint_records SCRIPT records.py NEEDS h5py obspy scipy)
seissolc_python_test(adjoint_input SCRIPT refusals.py NEEDS h5py)
if(NOT SEISSOLC_SANITIZE) # Python cannot load a sanitized library.
  seissolc_python_test(adjoint_examples SCRIPT examples.py NEEDS h5py obspy xarray yaml)
endif()
seissolc_python_test(adjoint_events SCRIPT events.py NEEDS h5py)
seissolc_python_test(adjoint_real_data SCRIPT real_data.py NEEDS h5py scipy)
