seissolc_module(folder USES seissolc_setup)
