seissolc_module(base USES m)
