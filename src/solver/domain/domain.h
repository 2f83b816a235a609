/* One rank's part of a problem, as the kernels see it. The solver's parts and the terms fill it and work on it. */
#pragma once

#include "solver/device/points.h"
#include "solver/domain/border.h"
#include "solver/domain/faces.h"
#include "solver/domain/layout.h"
#include "solver/domain/store.h"
#include "solver/term.h"

typedef struct domain {
  const problem *problem;
  backend backend;
  element_sets sets;
  lts_clusters clusters;
  int64_t end_tick; /* The first sync tick at or after end_time. */
  border border;
  layout layout;
  face_sets faces;
  element_sets conversions;
  store store;
  active_term terms[MAX_TERMS]; /* As in the physics' list. One that is not used is zeroed. */
  double split_share;           /* Of a step: how long the split terms act in the kernels. */
  size_t reading_bytes;         /* What the device needs for readings: see reader.h. */
} domain;

/* Sets up the cells, their faces and their terms. The domain must not move afterwards. Free it after a failure too. */
status domain_create(const problem *p, bool adjoint, domain *out, error *err);
void domain_free(domain *d); /* Accepts a zeroed value. */

static inline bool domain_has_adjoints(const domain *d) { return d->sets.roles == KERNEL_ROLES; }
static inline const element_set *domain_set(const domain *d, local_index cell) {
  return &d->sets.set[d->layout.set_of[cell]];
}
static inline int domain_rows(const domain *d, local_index cell) {
  return rows_at_order(problem_order_of(d->problem, cell));
}

/* Whether it has the highest order, and starts at 0. */
static inline bool domain_is_full(const domain *d, local_index cell) {
  return problem_order_of(d->problem, cell) == d->problem->order && lts_start(&d->clusters, cell) == 0;
}
static inline int64_t domain_period(const domain *d, local_index cell) {
  return d->clusters.period[d->clusters.of_cell[cell]];
}
static inline double domain_step(const domain *d, local_index cell) {
  return (double)domain_period(d, cell) * d->clusters.dt;
}

/* The array that has the unknowns of a set, and of a cell. */
static inline const array *domain_unknowns_of(const domain *d, const element_set *set) {
  return store_find(&d->store, set, "q", 0);
}
static inline const array *domain_kept_of(const domain *d, const element_set *set) {
  return store_find(&d->store, set, "kept", 0);
}
static inline const array *domain_unknowns(const domain *d, local_index cell) {
  return domain_unknowns_of(d, domain_set(d, cell));
}

/* Of the samples at 0, interval, ... up to end_time, how many belong to the steps before a tick. The last step takes
 * all that are left. */
int64_t domain_samples_before(const domain *d, double interval, int64_t tick);

/* The host's copy of those, as q[COMPONENTS][domain_rows]. Of several components that are one unknown, the first is
 * written.
 */
void domain_read_cell(const domain *d, local_index cell, double *q);
void domain_write_cell(const domain *d, local_index cell, const double *q);
