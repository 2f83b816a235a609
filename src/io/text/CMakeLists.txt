seissolc_module(text USES seissolc_base PRIVATE PkgConfig::XML)
