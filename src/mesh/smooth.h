/* Borders that follow aggregates are jagged, and the parts' work is uneven. This moves single vertices across them.
 * Private to seissolc_partition. */
#pragma once

#include "mesh/graph.h"

/* Collective. `part_of` has room for the ghosts. A move adds traffic only to relieve a part that is beyond the allowed
 * excess, and never adds to the work of the busiest such part. */
status smooth_borders(const workload *w, const graph *g, int32_t *part_of, error *err);
