seissolc_module(base SOURCES alloc.c clock.c error.c USES m)
