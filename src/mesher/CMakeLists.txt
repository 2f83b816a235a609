seissolc_module(mesher USES seissolc_mesh)
