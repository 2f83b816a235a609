seissolc_module(motion USES seissolc_setup)
