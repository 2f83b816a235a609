#include "solver/domain/domain.h"

#include "base/alloc.h"
#include "mesh/geometry.h"
#include "solver/device/points.h"
#include "solver/domain/coefficients.h"
#include "solver/domain/slots.h"

#include <stdlib.h>
#include <string.h>

static status take_clusters(const problem *p, lts_clusters *out, error *err) {
  if (p->clusters == NULL && comm_size(p->ranks) > 1) return fail(err, FAILED, "a part of a mesh needs its clusters");
  if (p->clusters == NULL) return problem_clusters(p, out, err);
  *out = *p->clusters;
  return OK;
}

status domain_create(const problem *p, bool adjoint, domain *out, error *err) {
  *out = (domain){.problem = p, .store = {.backend = &out->backend, .layout = &out->layout}};
  status st = backend_choose(p->backend, p->order, p->precision, &out->backend, err);
  if (st == OK && adjoint) st = backend_add_adjoints(&out->backend, err);
  if (st == OK) st = take_clusters(p, &out->clusters, err);
  if (st == OK) st = border_create(p->mesh, &out->border, err);
  if (st == OK) st = layout_create(p, &out->clusters, out->backend.waves->lanes, &out->layout, err);
  if (st == OK) st = out->backend.device->open(out->backend.waves, p, &out->store.device, err);
  if (st == OK) st = store_admit(&out->store, store_estimate(&out->store), err);
  if (st == OK) st = store_add_batched(&out->store, err);
  if (st == OK) st = slots_create(p, &out->clusters, &out->border, &out->store, err);
  if (st == OK) coefficients_fill(p, &out->clusters, &out->store);
  return st;
}

void domain_free(domain *d) {
  store_free(&d->store);
  layout_free(&d->layout);
  border_free(&d->border);
  if (d->problem != NULL && d->problem->clusters == NULL) lts_clusters_free(&d->clusters);
}

/* The kind's own column that holds an unknown, or -1 if it is always 0. */
static int column_of(cell_kind kind, int u) {
  return kind != CELL_ACOUSTIC ? u : u <= SZZ ? 0 : u >= VX ? 1 + u - VX : -1;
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
}

void domain_write_cell(const domain *d, local_index cell, const double *q) {
  const int rows = rows_at_order(d->problem->order);
  const cell_kind kind = domain_kind(d, cell);
  double own[MAX_COEFFICIENTS];
  for (int u = UNKNOWNS - 1; u >= 0; u--) {
    if (column_of(kind, u) >= 0) memcpy(own + column_of(kind, u) * rows, q + u * rows, (size_t)rows * sizeof *q);
  }
  store_put(&d->store, store_find(&d->store, kind, "q", 0), d->layout.element[cell], own);
}

double domain_energy_of(const domain *d, local_index cell, const double *q) {
  const cell_energy e = points_energy(d->backend.points, q, mesh_cell_geometry(d->problem->mesh, cell).volume,
                                      &d->problem->materials[cell]);
  return e.kinetic + e.strain;
}

status domain_add_lists(domain *d, const char *list, list_draft drafts[CELL_KINDS], status st, error *err) {
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    if (st == OK) st = store_add_list(&d->store, kind, list, EVERY_PHASE, &drafts[kind], err);
    list_draft_free(&drafts[kind]);
  }
  return st;
}

status domain_add_residents(domain *d, const char *list, int64_t count,
                            local_index (*cell_of)(const problem *p, int64_t thing), residents *out, error *err) {
  *out = (residents){.original = alloc_array(count, sizeof *out->original)};
  if (out->original == NULL) return fail_memory(err);
  int64_t next[LTS_MAX_CLUSTERS];
  for (int64_t i = 0; i < count; i++) out->first[d->clusters.of_cell[cell_of(d->problem, i)] + 1]++;
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) next[k] = out->first[k], out->first[k + 1] += out->first[k];

  list_draft drafts[CELL_KINDS] = {{0}};
  status st = OK;
  for (int64_t i = 0; i < count && st == OK; i++) {
    const local_index cell = cell_of(d->problem, i);
    const int32_t number = (int32_t)next[d->clusters.of_cell[cell]]++;
    out->original[number] = i;
    st = list_draft_add(&drafts[domain_kind(d, cell)], d->layout.element[cell], &number, 1, err);
  }
  return domain_add_lists(d, list, drafts, st, err);
}
