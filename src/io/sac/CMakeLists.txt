seissolc_module(sac USES seissolc_base PRIVATE seissolc_text)
