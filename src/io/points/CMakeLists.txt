seissolc_module(points USES seissolc_text)
