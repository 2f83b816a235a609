seissolc_test(inverse SOURCES test_processing.c test_observed.c USES test_support seissolc_io)
seissolc_python_test(gradients SCRIPT gradients.py NEEDS h5py obspy scipy)
seissolc_python_test(adjoint_input SCRIPT refusals.py NEEDS h5py)
seissolc_python_test(adjoint_examples SCRIPT examples.py NEEDS h5py matplotlib scipy)
