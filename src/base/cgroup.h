/* The limits that Slurm or a container sets through version 2 of cgroups, or for memory through version 1. Each is the
 * least of this process's control group and of those above it. */
#pragma once

/* Both are INFINITY where there is no limit. */
double cgroup_memory_bytes(void);
double cgroup_cpus(void); /* How many it may keep busy. Need not be whole. */
