seissolc_module(yaml USES seissolc_text PRIVATE PkgConfig::YAML)
