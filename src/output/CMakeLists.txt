seissolc_add_modules(results fields report)
