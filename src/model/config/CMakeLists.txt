seissolc_module(config USES seissolc_text PRIVATE seissolc_solver PkgConfig::CJSON PkgConfig::YAML)
