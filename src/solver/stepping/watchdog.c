#include "solver/stepping/watchdog.h"

#include "mesh/geometry.h"
#include "solver/device/points.h"

#include <inttypes.h>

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

/* The cell that looks largest, and of equals the first in the whole mesh. Of several that have overflowed, the
 * likeliest origin is the one whose step is closest to its limit. */
typedef struct suspect {
  double tightness, magnitude; /* One of them is 0. */
  global_id id;
  local_index cell; /* -1 on a rank without cells. */
} suspect;

static bool is_worse(const suspect *a, const suspect *b) {
  if (a->tightness != b->tightness) return a->tightness > b->tightness;
  return a->magnitude != b->magnitude ? a->magnitude > b->magnitude : a->id < b->id;
}

static suspect own_suspect(const domain *d) {
  suspect worst = {0, 0, INT64_MAX, -1};
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const kind_layout *own = &d->layout.kind[kind];
    const array *magnitudes = store_find(&d->store, kind, "magnitude", 0);
    for (int64_t element = 0; element < own->elements; element++) {
      const local_index cell = own->cell[element];
      if (cell == IDLE_LANE) continue;
      suspect next = {.id = mesh_cell_id(d->problem->mesh, cell), .cell = cell};
      store_get(&d->store, magnitudes, element, &next.magnitude);
      if (!isfinite(next.magnitude)) {
        next.magnitude = 0;
        next.tightness = domain_step(d, cell) / problem_step_limit(d->problem, cell);
      }
      if (is_worse(&next, &worst)) worst = next;
    }
  }
  return worst;
}

/* Collective. */
static bool is_worst_of_all(const comm *ranks, const suspect *own) {
  double largest[] = {own->tightness, own->magnitude};
  comm_reduce_reals(ranks, COMM_MAX, largest, 2);
  const bool ties = own->tightness == largest[0] && (largest[0] > 0 || own->magnitude == largest[1]);
  return comm_reduce_integer(ranks, COMM_MIN, ties ? own->id : INT64_MAX) == own->id && own->cell >= 0;
}

static status measure(launcher *l, error *err) {
  const domain *d = l->domain;
  status st = launcher_submit(l, KERNEL_MEASURE, 0, 1, err); /* As at tick 0, when every cluster is due. */
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++) {
    st = store_fetch(&d->store, store_find(&d->store, kind, "magnitude", 0), 0, d->layout.kind[kind].elements, err);
  }
  return st;
}

static status examine(const domain *d, local_index cell, double strength, int64_t tick, error *err) {
  const status st =
      store_fetch(&d->store, store_find(&d->store, domain_kind(d, cell), "q", 0), d->layout.element[cell], 1, err);
  if (st != OK) return st;
  double q[MAX_COEFFICIENTS], x[3];
  domain_read_cell(d, cell, q);
  const cell_energy parts = domain_energy_of(d, cell, q);
  const double energy = parts.kinetic + parts.strain;
  if (isfinite(energy) && sqrt(fabs(energy)) <= margin * strength) return OK;
  mesh_cell_center(d->problem->mesh, cell, x);
  return fail(err, FAILED,
              "the run became unstable within %.6g s of its start, at cell %" PRId64
              " (group %d) near [%.8g, %.8g, %.8g]; give "
              "a lower time_stepping.cfl, such as 0.3, or improve the mesh there%s",
              (double)tick * d->clusters.dt, mesh_cell_id(d->problem->mesh, cell), d->problem->mesh->group[cell], x[0],
              x[1], x[2],
              !isfinite(energy) && d->problem->precision == PRECISION_SINGLE
                  ? "; single precision may also have overflowed"
                  : "");
}

status watchdog_check(launcher *l, double strength, int64_t tick, error *err) {
  const domain *d = l->domain;
  const comm *ranks = d->problem->ranks;
  const status st = comm_agree(ranks, measure(l, err), err);
  if (st != OK) return st;
  const suspect own = own_suspect(d);
  return comm_agree(ranks, is_worst_of_all(ranks, &own) ? examine(d, own.cell, strength, tick, err) : OK, err);
}
