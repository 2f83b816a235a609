seissolc_add_modules(folder provenance checkpoint seismograms greens submesh motion report observers)
