find_package(OpenMP REQUIRED COMPONENTS C)
seissolc_module(plan USES seissolc_setup PRIVATE seissolc_partition OpenMP::OpenMP_C)
