/* Borders that follow clumps are jagged. This moves single cells across them. Private to seissolc_partition. */
#pragma once

#include "mesh/workload.h"

/* Never raises the traffic between parts, nor the work of the busiest part beyond the allowed excess. */
status smooth_borders(const workload *w, int32_t *part_of, error *err);
