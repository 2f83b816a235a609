/* Cuts a mesh into parts of equal work at every tick, with few faces between them. Needs METIS, and so has a
 * target of its own, seissolc_partition. Both are collective over the ranks of `cells`. */
#pragma once

#include "lts/clusters.h"

/* What a part may have over its share of a cluster, in thousandths. */
enum { ALLOWED_EXCESS = 10 };

/* Writes each cell's part, from 0 to parts - 1. Of `cells` it reads `count`, `neighbour_side`, `cost`, `duration` and
 * `others`. Each cluster is shared out evenly by cost, and so are its early and its late cells; one too small for that
 * counts with the next. Parts may be empty. They depend on the mesh and their number alone, not on the ranks that find
 * them. */
status partition_cells(const lts_cells *cells, const lts_clusters *clusters, int parts, int32_t *part_of, error *err);

/* The cost of the busiest part at each tick, summed over the ticks, over that of the mean part. 1 is perfect. */
status partition_imbalance(const lts_cells *cells, const lts_clusters *clusters, int parts, const int32_t *part_of,
                           double *out, error *err);
