/* Counts the arithmetic of a run, from the kernels' own counts. Idle lanes are left out. */
#pragma once

#include "solver/domain.h"

/* Of one update of a whole cluster, its lists included. */
double flops_of_cluster(const domain *d, int cluster);
