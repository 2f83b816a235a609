seissolc_module(json USES seissolc_base PkgConfig::CJSON PRIVATE seissolc_text)
