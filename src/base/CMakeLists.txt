seissolc_module(base SOURCES alloc.c clock.c denormals.c error.c USES m)
