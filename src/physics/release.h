/* What one source adds to its cell in one step. All of it is linear in the source's strength and time function. */
#pragma once

#include "physics/attenuation.h"
#include "physics/sources.h"
#include "solver/domain/domain.h"

typedef enum moment_part { MOMENT_ISOTROPIC, MOMENT_DEVIATOR, MOMENT_PARTS } moment_part;

/* Of the whole source. */
typedef struct shares {
  double force, moment[MOMENT_PARTS];
} shares;

/* The time up to which a source has been released when its cell, of that period, reaches a tick. */
double release_time(const domain *d, int64_t period, int64_t tick);

/* In a cell with a Q, the mechanisms relax the stress that a source has taken as well as the cell's own. That part of
 * their memory has the source's shape, so for each part of the moment one number says all. What they gain, the source
 * takes from the cell too. That makes a linear filter, from what the time function releases to what the cell gets. */
typedef struct release_filter {
  int mechanisms; /* 0 without a Q, and the filter then changes nothing. */
  double weight[MOMENT_PARTS][MAX_MECHANISMS], loss[MAX_MECHANISMS];
} release_filter;

/* Were the cell of this material. */
release_filter release_filter_of(const domain *d, local_index cell, const material *m);

/* A filter's state is what has been released, and what each mechanism holds of it. It starts as zeros. */
enum { MAX_FILTER_STATE = 1 + MAX_MECHANISMS };
static inline int release_state_size(const release_filter *f) { return f->mechanisms > 0 ? 1 + f->mechanisms : 0; }

/* The next step of the filter for one part. */
double release_filtered(const release_filter *f, moment_part part, double *state, double released);

/* The shares of the next step, in which the time function releases `share`. `states` has one for each part. */
shares release_step(const release_filter *f, double *states, double share);

/* What a source adds to each component, times its delta function: in all, were there no Q; and for some shares. */
void release_whole(const problem *p, const point_source *source, double whole[COMPONENTS]);
void release_amounts(const double whole[COMPONENTS], shares share, double amount[COMPONENTS]);
