find_package(Threads REQUIRED)
seissolc_module(grids USES seissolc_text seissolc_yaml
                PRIVATE PkgConfig::PROJ NetCDF::NetCDF GeoTIFF::GeoTIFF Threads::Threads)
