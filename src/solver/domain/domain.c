#include "solver/domain/domain.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/schedule.h"
#include "solver/domain/coefficients.h"
#include "solver/domain/energy.h"
#include "solver/domain/slots.h"
#include "solver/domain/terms.h"
#include "solver/footprint.h"
#include "solver/steps.h"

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
  const footprint f = footprint_of_sets(&d->sets, &d->faces.sets, d->problem, &d->clusters);
  double *each = NULL, bytes = 0;
  TRY(footprint_of_cells(&f, NULL, &each, err));
  for (local_index cell = 0; cell < d->problem->mesh->cell_count; cell++) bytes += each[cell];
  free(each);
  return d->backend.device->require(d->store.device, bytes, err);
}

status domain_create(const problem *p, bool adjoint, domain *out, error *err) {
  *out = (domain){.problem = p, .store.sets = &out->sets, .split_share = 1};
  TRY(backend_choose(p->backend, p->order, p->precision, &out->backend, err));
  TRY(sets_find_kernels(p, &out->backend, adjoint, &out->sets, err));
  TRY(faces_find_kernels(p, &out->backend, adjoint, &out->faces.sets, err));
  TRY(take_clusters(p, &out->clusters, err));
  out->end_tick = lts_sync_tick(&out->clusters, p->end_time);
  TRY(border_create(p->mesh, &out->border, err));
  TRY(layout_create(p, &out->clusters, &out->sets, &out->layout, err));
  TRY(faces_create(out, err));

  out->store.ops = out->backend.device;
  TRY(out->store.ops->open(p, &out->store.device, err));
  TRY(sets_prepare(&out->sets, &out->backend, err));
  TRY(sets_prepare(&out->faces.sets, &out->backend, err));
  TRY(require_memory(out, err));
  TRY(energy_create(out, err));
  TRY(store_add_batched(&out->store, err));
  TRY(slots_create(out, err));
  coefficients_fill(out);
  TRY(faces_fill(out, err));
  return terms_create(out, err);
}

void domain_free(domain *d) {
  terms_free(d);
  store_free(&d->store);
  faces_free(&d->faces);
  sets_free(&d->conversions);
  layout_free(&d->layout, &d->sets);
  border_free(&d->border);
  if (d->problem != NULL && d->problem->clusters == NULL) lts_clusters_free(&d->clusters);
}

int64_t domain_samples_before(const domain *d, double interval, int64_t tick) {
  const int64_t all = samples_up_to(interval, d->problem->end_time);
  return tick < d->end_tick ? min_int64(samples_before(interval, tick, d->clusters.dt), all) : all;
}

void domain_read_cell(const domain *d, local_index cell, double *q) {
  const int rows = domain_rows(d, cell);
  const int *unknown_of = domain_set(d, cell)->equation->unknown_of;
  double own[MAX_CELL_VALUES];
  array_get(domain_unknowns(d, cell), d->layout.element[cell], own);
  for (int c = 0; c < COMPONENTS; c++) {
    for (int r = 0; r < rows; r++) q[c * rows + r] = unknown_of[c] == NO_UNKNOWN ? 0 : own[unknown_of[c] * rows + r];
  }
}

void domain_write_cell(const domain *d, local_index cell, const double *q) {
  const int rows = domain_rows(d, cell);
  const int *unknown_of = domain_set(d, cell)->equation->unknown_of;
  double own[MAX_CELL_VALUES];
  for (int c = COMPONENTS - 1; c >= 0; c--) {
    if (unknown_of[c] != NO_UNKNOWN) memcpy(own + unknown_of[c] * rows, q + c * rows, (size_t)rows * sizeof *q);
  }
  array_put(domain_unknowns(d, cell), d->layout.element[cell], own);
}
