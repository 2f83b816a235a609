/* Shares a node's CPUs among its ranks. A CPU is what the system schedules on: a core, or one of its threads. */
#pragma once

#include "comm/comm.h"

#include <sched.h>

/* How many threads a rank can run, so that all ranks together have no more than there are CPUs. `masks` are the CPUs
 * that each rank on the node is bound to, and `quota` is how many they may keep busy. At least 1. */
int cores_share(const cpu_set_t *masks, int count, int mine, int quota);

/* Collective, before any thread starts. Sets the number of OpenMP threads to the rank's share, unless OMP_NUM_THREADS
 * gives one, and sets `spare_core`. If the launcher's binding leaves cores idle or overloaded, `advice` says so on
 * every rank; it is empty otherwise. */
status cores_claim(comm *ranks, error *advice, error *err);
