seissolc_add_modules(text json yaml formulas hdf5 meshes grids points sac seissol)
