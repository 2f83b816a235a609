seissolc_module(model USES seissolc_config seissolc_points seissolc_solver $<TARGET_NAME_IF_EXISTS:seissolc_earth>
                PRIVATE seissolc_mesher seissolc_meshes seissolc_partition)
