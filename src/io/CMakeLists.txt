seissolc_add_modules(text yaml hdf5 meshes grids points sac seissol)
