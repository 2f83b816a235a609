seissolc_module(fields USES seissolc_results PRIVATE seissolc_plan)
