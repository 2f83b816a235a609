#include "solver/stepping/watchdog.h"

#include "base/alloc.h"
#include "mesh/geometry.h"
#include "solver/domain/energy.h"
#include "solver/steps.h"

#include <inttypes.h>
#include <stdlib.h>

/* A check reads each cell once, which costs about a quarter of an update, and makes the host wait for the device. */
enum { UPDATES_PER_CHECK = 200 };

/* Room for a state that is predicted but not yet corrected. */
static const double margin = 10;

int64_t watchdog_period(const launcher *l) {
  const lts_clusters *c = &l->domain->clusters;
  double cells = 0, updates_per_tick = 0;
  for (int k = 0; k < c->count; k++) {
    cells += (double)c->cells[k];
    updates_per_tick += (double)c->cells[k] / (double)c->period[k];
  }
  const int unit = launcher_longest_batch(l);
  return (int64_t)ceil(UPDATES_PER_CHECK * (cells / updates_per_tick) / unit) * unit;
}

/* The cell with the most energy, and of equals the first in the whole mesh. Of several that have overflowed, the
 * likeliest origin is the one whose step is closest to its limit. */
typedef struct suspect {
  double tightness, magnitude; /* One of them is 0. The second is the root of the energy. */
  global_id id;
  local_index cell; /* -1 on a rank without cells. */
} suspect;

static bool is_worse(const suspect *a, const suspect *b) {
  if (a->tightness != b->tightness) return a->tightness > b->tightness;
  return a->magnitude != b->magnitude ? a->magnitude > b->magnitude : a->id < b->id;
}

static status find_suspect(const domain *d, suspect *worst, error *err) {
  const local_index count = d->problem->mesh->cell_count;
  double *kinetic = alloc_array(count, sizeof *kinetic);
  double *strain = alloc_array(count, sizeof *strain);
  status st = kinetic != NULL && strain != NULL ? energy_roots(d, ENERGY_KINETIC, kinetic, err) : fail_memory(err);
  if (st == OK) st = energy_roots(d, ENERGY_STRAIN, strain, err);
  for (local_index cell = 0; cell < count && st == OK; cell++) {
    suspect next = {0, hypot(kinetic[cell], strain[cell]), mesh_cell_id(d->problem->mesh, cell), cell};
    if (!isfinite(next.magnitude)) {
      next.magnitude = 0;
      next.tightness = domain_step(d, cell) / problem_step_limit(d->problem, cell);
    }
    if (is_worse(&next, worst)) *worst = next;
  }
  free(kinetic);
  free(strain);
  return st;
}

/* Collective. */
static bool is_worst_of_all(const comm *ranks, const suspect *own) {
  double largest[] = {own->tightness, own->magnitude};
  comm_reduce_reals(ranks, COMM_MAX, largest, 2);
  const bool ties = own->tightness == largest[0] && (largest[0] > 0 || own->magnitude == largest[1]);
  return comm_reduce_integer(ranks, COMM_MIN, ties ? own->id : INT64_MAX) == own->id && own->cell >= 0;
}

static status examine(const domain *d, const suspect *worst, double norm_bound, int64_t tick, error *err) {
  const bool has_overflowed = worst->tightness > 0;
  if (!has_overflowed && worst->magnitude <= margin * norm_bound) return OK;
  const local_index cell = worst->cell;
  double x[3];
  mesh_cell_center(d->problem->mesh, cell, x);
  return fail(
      err, FAILED,
      "the run became unstable within %.6g s of its start, at cell %" PRId64
      " (group %d) near [%.8g, %.8g, %.8g]; give "
      "a lower time_stepping.cfl, such as 0.3, or improve the mesh there%s",
      (double)tick * d->clusters.dt, mesh_cell_id(d->problem->mesh, cell), d->problem->mesh->group[cell], x[0], x[1],
      x[2],
      has_overflowed && d->problem->precision == PRECISION_SINGLE ? "; single precision may also have overflowed" : "");
}

/* Only a run that is close to its limit has its cells looked at one by one. */
status watchdog_check(reader *r, double norm_bound, int64_t tick, error *err) {
  const domain *d = r->domain;
  const comm *ranks = d->problem->ranks;
  double largest[ENERGY_FORMS];
  status st = comm_agree(ranks, energy_measure(r, 0, largest, err), err);
  if (st != OK) return st;
  const double bound = comm_reduce_real(ranks, COMM_MAX, hypot(largest[ENERGY_KINETIC], largest[ENERGY_STRAIN]));
  if (isfinite(bound) && bound <= margin * norm_bound) return OK;
  suspect own = {0, 0, INT64_MAX, -1};
  st = comm_agree(ranks, find_suspect(d, &own, err), err);
  if (st != OK) return st;
  return comm_agree(ranks, is_worst_of_all(ranks, &own) ? examine(d, &own, norm_bound, tick, err) : OK, err);
}
