/* One rank's part of a problem, as the kernels see it. The solver's parts fill it and work on it. */
#pragma once

#include "solver/device/points.h"
#include "solver/domain/border.h"
#include "solver/domain/store.h"

/* A solid's memory is two records: of the normal stresses, and of the shear stresses. */
enum { HALVES = 2, HALF = VX / HALVES };

/* The records of a compensated cell, as an entry of its list has them. */
enum { BULK = 0, ARREARS = HALVES, COMPENSATED_RECORDS = 3 * HALVES };

typedef struct domain {
  const problem *problem;
  backend backend;
  lts_clusters clusters;
  int64_t end_tick; /* The first sync tick at or after end_time. */
  border border;
  layout layout;
  store store;
  /* The pool `memory` begins with the records of the compensated cells. These are the first of each, and their count.
   */
  int32_t *bulk_of;
  int64_t bulk_records;
  size_t reading_bytes; /* What the device needs for readings: see reader.h. */
} domain;

/* Sets up the cells and their faces. The domain must not move afterwards. Free it after a failure too. */
status domain_create(const problem *p, bool adjoint, domain *out, error *err);
void domain_free(domain *d); /* Accepts a zeroed value. */

static inline cell_kind domain_kind(const domain *d, local_index cell) { return (cell_kind)d->layout.kind_of[cell]; }
static inline int64_t domain_period(const domain *d, local_index cell) {
  return d->clusters.period[d->clusters.of_cell[cell]];
}
static inline double domain_step(const domain *d, local_index cell) {
  return (double)domain_period(d, cell) * d->clusters.dt;
}

/* Of the samples at 0, interval, ... up to end_time, how many belong to the steps before a tick. The last step takes
 * all that are left. */
int64_t domain_samples_before(const domain *d, double interval, int64_t tick);

static inline int32_t domain_bulk_record(const domain *d, int64_t place, int which) {
  return d->bulk_of[place] + which * d->backend.waves->lanes;
}

/* The host's copy of a cell's coefficients, as q[UNKNOWNS][rows], whatever its kind. Reading adds any bulk. */
void domain_read_cell(const domain *d, local_index cell, double *q);
void domain_write_cell(const domain *d, local_index cell, const double *q);

/* The energy that a cell would have with these coefficients. */
cell_energy domain_energy_of(const domain *d, local_index cell, const double *q);

/* Adds an entry for a cell to the draft of its kind. */
status domain_draft_entry(const domain *d, list_draft drafts[CELL_KINDS], local_index cell, const int32_t *entry,
                          int size, error *err);

/* Adds a list for each kind from its draft, if `st` is OK, and frees the drafts in any case. */
status domain_add_lists(domain *d, const char *list, list_draft drafts[CELL_KINDS], status st, error *err);

/* Numbers things that sit in cells, cluster by cluster and otherwise in their own order, so that those due at a tick
 * come first. */
typedef struct cluster_order {
  int64_t first[LTS_MAX_CLUSTERS + 1]; /* The first number in each cluster. */
  int64_t *original;                   /* The thing that has each number. The caller frees it. */
} cluster_order;

status domain_sort_by_cluster(const domain *d, int64_t count, local_index (*cell_of)(const void *things, int64_t thing),
                              const void *things, cluster_order *out, error *err);
