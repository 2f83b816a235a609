#include "solver/watchdog.h"

#include "mesh/geometry.h"
#include "solver/points.h"

/* Room for a state that is predicted but not yet corrected. */
static const double margin = 10;

/* Of several that have overflowed, the likeliest origin is the one whose step is closest to its limit. */
static local_index largest_cell(const domain *d) {
  local_index worst = 0;
  double largest = 0, tightest = 0;
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const kind_layout *own = &d->layout.kind[kind];
    const array *magnitudes = store_find(&d->store, kind, "magnitude", 0);
    for (int64_t element = 0; element < own->elements; element++) {
      const local_index cell = own->cell[element];
      double magnitude = 0;
      if (cell != IDLE_LANE) store_get(&d->store, magnitudes, element, &magnitude);
      const double tightness = isfinite(magnitude) ? 0 : domain_step(d, cell) / problem_step_limit(d->problem, cell);
      if (tightness > tightest || (tightest == 0 && magnitude > largest))
        worst = cell, largest = magnitude, tightest = tightness;
    }
  }
  return worst;
}

static status measure(launcher *l, error *err) {
  const domain *d = l->domain;
  status st = launcher_submit(l, KERNEL_MEASURE, 0, 1, err);
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++) {
    st = store_fetch(&d->store, store_find(&d->store, kind, "magnitude", 0), 0, d->layout.kind[kind].elements, err);
  }
  return st;
}

status watchdog_check(launcher *l, double strength, int64_t tick, error *err) {
  const domain *d = l->domain;
  status st = measure(l, err);
  if (st != OK) return st;
  const local_index cell = largest_cell(d);
  st = store_fetch(&d->store, store_find(&d->store, domain_kind(d, cell), "q", 0), d->layout.element[cell], 1, err);
  if (st != OK) return st;
  double q[MAX_COEFFICIENTS], x[3];
  domain_read_cell(d, cell, q);
  const double energy = domain_energy_of(d, cell, q);
  if (isfinite(energy) && sqrt(fabs(energy)) <= margin * strength) return OK;
  mesh_cell_center(d->problem->mesh, cell, x);
  return fail(err, FAILED,
              "the run became unstable by t = %.6g s, at cell %d (group %d) near [%.8g, %.8g, %.8g]; lower "
              "time_stepping.cfl, or improve the mesh there%s",
              (double)tick * d->clusters.dt, cell, d->problem->mesh->group[cell], x[0], x[1], x[2],
              !isfinite(energy) && d->problem->precision == PRECISION_SINGLE
                  ? "; single precision may also have overflowed"
                  : "");
}
