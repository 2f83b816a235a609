/* The calls of solver.h that set the solution, and read it at a sync tick. */
#include "solver/stepping/internal.h"

#include "mesh/geometry.h"
#include "solver/attenuation.h"
#include "solver/device/points.h"
#include "solver/domain/energy.h"

enum { NO_MECHANISM = -1 };

/* The coefficients of the unknowns, or of one mechanism's memory. */
static void interpolate(const domain *d, field f, local_index cell, int mechanism, double (*nodes)[4], double *q) {
  double nodal[MAX_ROWS][UNKNOWNS] = {{0}};
  for (int n = 0; n < rows_at_order(d->problem->order); n++) {
    double position[3];
    mesh_cell_position(d->problem->mesh, cell, nodes[n], position);
    if (mechanism == NO_MECHANISM) {
      f.evaluate(f.context, cell, position, nodal[n]);
    } else {
      f.memory(f.context, cell, position, mechanism, nodal[n]);
    }
  }
  points_interpolate(d->backend.points, nodal[0], q);
}

status solver_set_field(solver *s, field initial, error *err) {
  if (s->tick != 0) return fail(err, FAILED, "the initial field can be set only before the first step");
  const domain *d = &s->domain;
  const problem *p = d->problem;
  double nodes[MAX_ROWS][4], q[MAX_COEFFICIENTS], energy = 0;
  points_nodes(d->backend.points, nodes);
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    interpolate(d, initial, cell, NO_MECHANISM, nodes, q);
    domain_write_cell(d, cell, q);
    if (initial.memory == NULL || !material_attenuates(&p->materials[cell])) continue;
    for (int m = 0; m < p->attenuation.mechanisms; m++) {
      interpolate(d, initial, cell, m, nodes, q);
      losses_write_memory(&s->losses, d, cell, m, q);
    }
  }

  status st = comm_agree(s->ranks, losses_set_share(&s->losses, d, 0.5, err), err);
  if (st == OK) st = solver_send(s, err);
  if (st == OK) st = solver_energy(s, &energy, err);
  s->initial_strength = sqrt(energy);
  return st;
}

static void read_cell(const solver *s, local_index cell, double *q) {
  domain_read_cell(&s->domain, cell, q);
  losses_apply(&s->losses, &s->domain, cell, losses_share_owed(s->tick), q);
}

status solver_energies(solver *s, energies *out, error *err) {
  double of[2][ENERGY_FORMS] = {{0}};
  status st = solver_synchronise(s, err);
  if (st == OK) st = energy_total(&s->reader, losses_power(&s->losses, s->tick, 0), of, err);
  const double *solid = of[CELL_ELASTIC], *fluid = of[CELL_ACOUSTIC];
  *out = (energies){solid[ENERGY_KINETIC], solid[ENERGY_STRAIN], fluid[ENERGY_KINETIC], fluid[ENERGY_STRAIN]};
  return st;
}

status solver_speeds(solver *s, double *speeds, error *err) {
  const domain *d = &s->domain;
  status st = solver_synchronise(s, err);
  if (st != OK) return st;
  double largest[ENERGY_FORMS];
  st = energy_measure(&s->reader, losses_power(&s->losses, s->tick, 0), largest, err);
  if (st == OK) st = energy_roots(d, ENERGY_KINETIC, speeds, err);
  for (local_index cell = 0; cell < d->problem->mesh->cell_count && st == OK; cell++) {
    const double mass = d->problem->materials[cell].rho * fabs(mesh_cell_signed_volume(d->problem->mesh, cell));
    speeds[cell] *= sqrt(2 / mass);
  }
  return comm_agree(s->ranks, st, err);
}

double solver_receiver_peak(const solver *s, int64_t receiver) { return s->receivers.peaks[receiver]; }

status solver_energy(solver *s, double *energy, error *err) {
  energies e = {0};
  const status st = solver_energies(s, &e, err);
  *energy = e.solid_kinetic + e.solid_strain + e.fluid_kinetic + e.fluid_strain;
  return st;
}

status solver_values(solver *s, int64_t count, const mesh_point *points, double *values, error *err) {
  const status st = solver_fetch(s, err);
  double q[MAX_COEFFICIENTS];
  for (int64_t i = 0; i < count && st == OK; i++) {
    if (i == 0 || points[i].cell != points[i - 1].cell) read_cell(s, points[i].cell, q);
    points_evaluate(s->domain.backend.points, points[i].barycentric, q, values + i * UNKNOWNS);
  }
  return st;
}

status solver_peaks(solver *s, double *peaks, error *err) {
  const domain *d = &s->domain;
  const int cuts = peaks_divisions(d->problem->order);
  const status st = comm_agree(s->ranks, watch_fetch(&s->watch, d, err), err);
  for (int64_t i = 0; i < d->problem->watched_count && st == OK; i++)
    watch_peaks(&s->watch, d, i, peaks + i * cuts * cuts * PEAKS);
  return st;
}
