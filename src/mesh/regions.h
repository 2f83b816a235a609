/* Cuts space into a box for each rank, with about equally many of some points in each. */
#pragma once

#include "comm/comm.h"

/* Collective. Gives the rank of each of this rank's points, which are `stride` bytes apart. Equal points get one. */
status regions_assign(const comm *ranks, const void *points, int64_t count, size_t stride, int32_t *rank_of,
                      error *err);
