seissolc_test(base SOURCES test_base.c USES seissolc_base)
seissolc_test(cgroup SOURCES test_cgroup.c USES seissolc_base)
target_link_options(test_cgroup PRIVATE LINKER:--wrap=fopen)
