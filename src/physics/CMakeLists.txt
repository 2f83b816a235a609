find_package(OpenMP REQUIRED COMPONENTS C)
seissolc_module(physics OBJECT USES seissolc_solver_core PRIVATE seissolc_kernels OpenMP::OpenMP_C)
