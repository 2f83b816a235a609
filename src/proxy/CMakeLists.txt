seissolc_module(proxy OBJECT USES seissolc_physics)
