find_package(OpenMP REQUIRED COMPONENTS C)
seissolc_module(setup USES seissolc_config seissolc_points seissolc_solver seissolc_earth
                PRIVATE seissolc_mesher seissolc_meshes seissolc_partition seissolc_hdf5 seissolc_seissol OpenMP::OpenMP_C)
