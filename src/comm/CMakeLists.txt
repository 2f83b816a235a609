seissolc_module(comm SOURCES comm.c USES seissolc_base)
