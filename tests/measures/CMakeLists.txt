seissolc_python_test(intensities SCRIPT intensities.py NEEDS h5py numpy pyrotd)
seissolc_python_test(map_grids SCRIPT map_grids.py NEEDS h5py numpy rasterio)
seissolc_python_test(strain SCRIPT strain.py NEEDS h5py numpy)
seissolc_python_test(measures_on_ranks SCRIPT on_ranks.py NEEDS numpy)
