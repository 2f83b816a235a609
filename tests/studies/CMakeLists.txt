seissolc_python_test(catalogues SCRIPT catalogues.py)
seissolc_python_test(greens SCRIPT greens.py NEEDS h5py numpy obspy)
