#include "solver/domain/domain.h"

#include "base/alloc.h"
#include "mesh/geometry.h"

#include "base/numbers.h"
#include "lts/schedule.h"
#include "solver/domain/coefficients.h"
#include "solver/domain/energy.h"
#include "solver/domain/slots.h"
#include "solver/footprint.h"

#include <stdlib.h>
#include <string.h>

static status take_clusters(const problem *p, lts_clusters *out, error *err) {
  if (p->clusters == NULL && comm_size(p->ranks) > 1) return fail(err, FAILED, "a part of a mesh needs its clusters");
  if (p->clusters == NULL) return problem_clusters(p, out, err);
  *out = *p->clusters;
  return OK;
}

/* Before any of it is allocated, so that the message has the whole figure and the machine is not filled first. A GPU
 * waits for the launcher's exact figure. */
static status require_memory(const domain *d, error *err) {
  if (!d->backend.device->is_host) return OK;
  const footprint f = footprint_of_backend(&d->backend, d->problem, &d->clusters);
  double bytes = 0;
  for (local_index cell = 0; cell < d->problem->mesh->cell_count; cell++) bytes += footprint_of_cell(&f, NULL, cell);
  return d->backend.device->require(d->store.device, bytes, err);
}

/* The pools are fastest in whole blocks, so a block with one compensated cell gets records for all its lanes. */
static status number_bulks(domain *d, error *err) {
  const problem *p = d->problem;
  const int lanes = d->backend.waves->lanes;
  d->bulk_of = alloc_array(p->compensated_count, sizeof *d->bulk_of);
  if (d->bulk_of == NULL) return fail_memory(err);
  for (const kind_layout *own = d->layout.kind; own < d->layout.kind + CELL_KINDS; own++) {
    for (int64_t first = 0; first < own->elements; first += lanes) {
      bool any = false;
      for (int lane = 0; lane < lanes; lane++) {
        const int64_t place = problem_find_compensated(p, own->cell[first + lane]);
        if (place >= 0) d->bulk_of[place] = (int32_t)d->bulk_records + lane;
        any |= place >= 0;
      }
      if (any) d->bulk_records += COMPENSATED_RECORDS * lanes;
    }
  }
  return OK;
}

status domain_create(const problem *p, bool adjoint, domain *out, error *err) {
  *out = (domain){.problem = p, .store = {.backend = &out->backend, .layout = &out->layout}};
  status st = backend_choose(p->backend, p->order, p->precision, &out->backend, err);
  if (st == OK && adjoint) st = backend_add_adjoints(&out->backend, err);
  if (st == OK) st = take_clusters(p, &out->clusters, err);
  if (st == OK) out->end_tick = lts_sync_tick(&out->clusters, p->end_time);
  if (st == OK) st = border_create(p->mesh, &out->border, err);
  if (st == OK) st = layout_create(p, &out->clusters, out->backend.waves->lanes, &out->layout, err);
  if (st == OK) st = number_bulks(out, err);
  if (st == OK) st = out->backend.device->open(p, &out->store.device, err);
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++)
    st = backend_prepare(&out->backend, kind, out->layout.kind[kind].elements > 0, err);
  if (st == OK) st = require_memory(out, err);
  if (st == OK) st = energy_create(out, err);
  if (st == OK) st = store_add_batched(&out->store, err);
  if (st == OK) st = slots_create(p, &out->clusters, &out->border, &out->store, err);
  if (st == OK) coefficients_fill(p, &out->clusters, &out->store);
  return st;
}

void domain_free(domain *d) {
  store_free(&d->store);
  layout_free(&d->layout);
  border_free(&d->border);
  free(d->bulk_of);
  if (d->problem != NULL && d->problem->clusters == NULL) lts_clusters_free(&d->clusters);
}

int64_t domain_samples_before(const domain *d, double interval, int64_t tick) {
  const int64_t all = samples_up_to(interval, d->problem->end_time);
  return tick < d->end_tick ? min_int64(samples_before(interval, tick, d->clusters.dt), all) : all;
}

/* The kind's own column that holds an unknown, or -1 if it is always 0. */
static int column_of(cell_kind kind, int u) {
  if (kind != CELL_ACOUSTIC) return u;
  if (u <= SZZ) return 0;
  return u >= VX ? 1 + u - VX : -1;
}

void domain_read_cell(const domain *d, local_index cell, double *q) {
  const int rows = rows_at_order(d->problem->order);
  const cell_kind kind = domain_kind(d, cell);
  double own[MAX_COEFFICIENTS];
  store_get(&d->store, store_find(&d->store, kind, "q", 0), d->layout.element[cell], own);
  for (int u = 0; u < UNKNOWNS; u++) {
    const int column = column_of(kind, u);
    for (int r = 0; r < rows; r++) q[u * rows + r] = column < 0 ? 0 : own[column * rows + r];
  }
  const int64_t place = problem_find_compensated(d->problem, cell);
  for (int half = 0; half < HALVES && place >= 0; half++) {
    store_get(&d->store, store_find(&d->store, kind, "memory", 0), domain_bulk_record(d, place, BULK + half), own);
    for (int n = 0; n < HALF * rows; n++) q[half * HALF * rows + n] += own[n];
  }
}

void domain_write_cell(const domain *d, local_index cell, const double *q) {
  const int rows = rows_at_order(d->problem->order);
  const cell_kind kind = domain_kind(d, cell);
  double own[MAX_COEFFICIENTS];
  /* Backwards, so that a fluid takes SXX. */
  for (int u = UNKNOWNS - 1; u >= 0; u--) {
    if (column_of(kind, u) >= 0) memcpy(own + column_of(kind, u) * rows, q + u * rows, (size_t)rows * sizeof *q);
  }
  store_put(&d->store, store_find(&d->store, kind, "q", 0), d->layout.element[cell], own);
}

cell_energy domain_energy_of(const domain *d, local_index cell, const double *q) {
  const problem *p = d->problem;
  return points_energy(d->backend.points, q, mesh_cell_geometry(p->mesh, cell).volume, &p->materials[cell]);
}

status domain_draft_entry(const domain *d, list_draft drafts[CELL_KINDS], local_index cell, const int32_t *entry,
                          int size, error *err) {
  return list_draft_add(&drafts[domain_kind(d, cell)], d->layout.element[cell], entry, size, err);
}

status domain_add_lists(domain *d, const char *list, list_draft drafts[CELL_KINDS], status st, error *err) {
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const bool takes_it = backend_argument(&d->backend, kind, list) != NULL;
    if (st == OK && takes_it) st = store_add_list(&d->store, kind, list, EVERY_PHASE, &drafts[kind], err);
    list_draft_free(&drafts[kind]);
  }
  return st;
}

status domain_sort_by_cluster(const domain *d, int64_t count, local_index (*cell_of)(const void *things, int64_t thing),
                              const void *things, cluster_order *out, error *err) {
  *out = (cluster_order){.original = alloc_array(count, sizeof *out->original)};
  if (out->original == NULL) return fail_memory(err);
  for (int64_t i = 0; i < count; i++) out->first[d->clusters.of_cell[cell_of(things, i)] + 1]++;
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) out->first[k + 1] += out->first[k];
  int64_t next[LTS_MAX_CLUSTERS];
  memcpy(next, out->first, sizeof next);
  for (int64_t i = 0; i < count; i++) out->original[next[d->clusters.of_cell[cell_of(things, i)]]++] = i;
  return OK;
}
