add_executable(scaling-model model.c model_tally.c)
target_link_libraries(scaling-model PRIVATE seissolc_cli seissolc_io seissolc_partition m)
