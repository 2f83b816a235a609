seissolc_module(config USES seissolc_yaml PRIVATE seissolc_solver PkgConfig::CJSON)
