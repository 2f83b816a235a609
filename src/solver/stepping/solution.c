/* The calls of solver.h that set the solution, and read it at a sync tick. */
#include "solver/stepping/internal.h"

#include "base/alloc.h"
#include "comm/total.h"
#include "mesh/geometry.h"
#include "solver/attenuation.h"
#include "solver/device/points.h"

#include <stdlib.h>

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

/* The results are by cell. It goes by element, since the cells of a block share their cache lines. */
static void kind_energies(const solver *s, cell_kind kind, double *kinetic, double *strain) {
  const kind_layout *own = &s->domain.layout.kind[kind];
#pragma omp parallel for schedule(static)
  for (int64_t element = 0; element < own->elements; element++) {
    const local_index cell = own->cell[element];
    if (cell == IDLE_LANE) continue;
    double q[MAX_COEFFICIENTS];
    read_cell(s, cell, q);
    const cell_energy e = domain_energy_of(&s->domain, cell, q);
    kinetic[cell] = e.kinetic;
    strain[cell] = e.strain;
  }
}

status solver_energies(solver *s, energies *out, error *err) {
  status st = solver_synchronise(s, err);
  if (st != OK) return st;
  const int64_t count = s->domain.problem->mesh->cell_count;
  enum { SOLID_KINETIC, SOLID_STRAIN, FLUID_KINETIC, FLUID_STRAIN, PARTS };
  double *terms = alloc_array(PARTS * count, sizeof *terms); /* [part][cell] */
  st = comm_agree(s->ranks, terms != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const bool fluid = kind == CELL_ACOUSTIC;
    kind_energies(s, kind, terms + (fluid ? FLUID_KINETIC : SOLID_KINETIC) * count,
                  terms + (fluid ? FLUID_STRAIN : SOLID_STRAIN) * count);
  }
  double total[PARTS];
  for (int part = 0; part < PARTS; part++) total[part] = total_of(s->ranks, terms + part * count, count);
  *out = (energies){total[SOLID_KINETIC], total[SOLID_STRAIN], total[FLUID_KINETIC], total[FLUID_STRAIN]};
done:
  free(terms);
  return st;
}

status solver_speeds(solver *s, double *speeds, error *err) {
  status st = solver_synchronise(s, err);
  if (st != OK) return st;
  const problem *p = s->domain.problem;
  double *strain = alloc_array(p->mesh->cell_count, sizeof *strain);
  st = comm_agree(s->ranks, strain != NULL ? OK : fail_memory(err), err);
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++) kind_energies(s, kind, speeds, strain);
  for (local_index cell = 0; cell < p->mesh->cell_count && st == OK; cell++) {
    const double mass = p->materials[cell].rho * fabs(mesh_cell_signed_volume(p->mesh, cell));
    speeds[cell] = sqrt(2 * fabs(speeds[cell]) / mass);
  }
  free(strain);
  return st;
}

double solver_receiver_peak(const solver *s, int64_t receiver) { return s->receivers.peaks[receiver]; }

status solver_energy(solver *s, double *energy, error *err) {
  energies e = {0};
  const status st = solver_energies(s, &e, err);
  *energy = e.solid_kinetic + e.solid_strain + e.fluid_kinetic + e.fluid_strain;
  return st;
}

status solver_values(solver *s, int64_t count, const mesh_point *points, double *values, error *err) {
  const status st = solver_synchronise(s, err);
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
