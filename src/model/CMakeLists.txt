seissolc_add_modules(config earth setup plan import)
