seissolc_add_modules(folder provenance checkpoint seismograms submesh motion report observers)
