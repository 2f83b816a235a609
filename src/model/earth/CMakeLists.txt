seissolc_module(earth USES seissolc_config seissolc_solver seissolc_text
                PRIVATE PkgConfig::PROJ NetCDF::NetCDF GeoTIFF::GeoTIFF m)
