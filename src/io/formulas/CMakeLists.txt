seissolc_module(formulas USES seissolc_base PRIVATE seissolc_text Lua::Lua)
