seissolc_module(earth USES seissolc_base seissolc_config seissolc_text PRIVATE PkgConfig::PROJ NetCDF::NetCDF m)
