seissolc_module(run USES seissolc_plan PRIVATE seissolc_observers seissolc_inverse)
target_compile_definitions(seissolc_run PRIVATE SEISSOLC_VERSION="${PROJECT_VERSION}")
