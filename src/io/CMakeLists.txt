seissolc_add_modules(text json yaml hdf5 meshes grids points sac seissol)
