/* What one source adds to its cell in one step. All of it is linear in the source's strength and time function. */
#pragma once

#include "solver/domain/domain.h"

/* Of the whole source: of its force, of its moment's isotropic part, and of the deviator. */
typedef struct shares {
  double force, moment[2];
} shares;

/* The time up to which a source has been released when its cell, of that period, reaches a tick. */
double release_time(const domain *d, int64_t period, int64_t tick);

/* In a cell with a Q, the mechanisms relax the stress that a source has taken as well as the cell's own. That part of
 * their memory has the source's shape, so one number for each says all: its share of the moment's isotropic part, and
 * of the deviator. What they gain, the source takes from the cell too. */
typedef struct source_memory {
  int mechanisms;
  double weight[2][MAX_MECHANISMS], loss[MAX_MECHANISMS];
  double released, held[2][MAX_MECHANISMS];
} source_memory;

/* Before the first step, were the cell of this material. */
source_memory release_memory(const domain *d, local_index cell, const material *m);

/* The shares of the next step, in which the time function releases `share`. */
shares release_step(source_memory *memory, double share);

/* What a source adds to each unknown, times its delta function. */
void release_amounts(const problem *p, const point_source *source, shares share, double amount[UNKNOWNS]);
