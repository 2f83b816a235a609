find_package(OpenMP REQUIRED COMPONENTS C)
seissolc_module(solver USES seissolc_base seissolc_lts seissolc_mesh PRIVATE seissolc_kernels OpenMP::OpenMP_C
                SOURCES backend.c coefficients.c domain.c launcher.c layout.c points.c problem.c proxy.c receivers.c
                slots.c solver.c sources.c store.c time_function.c watchdog.c)
