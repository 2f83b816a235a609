/* Where a sampler's values lie on the device: in the tiles of kernels/readings.tg. */
#pragma once

#include "solver/domain/domain.h"

/* Successive blocks of one element set and cluster, whose tiles fit one reading and are numbered from 0. */
typedef struct tile_range {
  const element_set *set;
  int cluster;
  int64_t first_block, blocks;
  int64_t first, count; /* Its listed cells, as positions in `listed`. */
} tile_range;

typedef struct tiling {
  const point_sampler *sampler;
  int64_t *listed; /* The positions in the sampler's list, in the order of their cells' elements. */
  tile_range *ranges;
  int64_t range_count, capacity;
} tiling;

/* Adds the lists and pools of all the problem's samplers, and reserves their readings. `tilings` comes zeroed, with one
 * for each sampler. Free them after a failure too. */
status tiles_create(domain *d, tiling *tilings, error *err);

size_t tiles_bytes(const tiling *t, const tile_range *p);

/* Puts a range's tiles among a sample's values, which are [column][listed cell][point]. */
void tiles_unpack(const tiling *t, const tile_range *p, const void *tiles, float *values);

void tiles_free(tiling *t);
