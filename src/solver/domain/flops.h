/* Counts the arithmetic of a run, from the kernels' own counts. Idle lanes are left out. */
#pragma once

#include "solver/domain/domain.h"

/* Of one update of this rank's cells in a cluster, their lists included. */
double flops_of_cluster(const domain *d, int cluster);
