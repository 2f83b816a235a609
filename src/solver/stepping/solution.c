/* The calls of solver.h that set the solution, and read it at a sync tick. */
#include "solver/stepping/internal.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/geometry.h"
#include "solver/domain/energy.h"

#include <stdlib.h>
#include <string.h>

/* Turns nodal[row][column] into record[column][row]. The kernel takes COMPONENTS columns at a time. */
static void interpolate(const element_set *set, const double *nodal, int columns, double *record) {
  const int rows = rows_at_order(set->order);
  for (int first = 0; first < columns; first += COMPONENTS) {
    const size_t count = (size_t)min_int(COMPONENTS, columns - first);
    double some[MAX_ROWS][COMPONENTS] = {{0}}, q[MAX_CELL_VALUES];
    for (int n = 0; n < rows; n++) memcpy(some[n], nodal + n * columns + first, count * sizeof *nodal);
    points_interpolate(set->points, some[0], q);
    memcpy(record + first * rows, q, count * (size_t)rows * sizeof *q);
  }
}

static status fill_part(const domain *d, const state_part *part, field initial, error *err) {
  const mesh *m = d->problem->mesh;
  double nodes[MAX_ORDER + 1][MAX_ROWS][4];
  FOR_EACH_SET(set, &d->sets) points_nodes(set->points, nodes[set->order]);
  double *nodal = alloc_array(part->size, 2 * sizeof *nodal);
  if (nodal == NULL) return fail_memory(err);
  double *record = nodal + part->size;
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    const element_set *set = domain_set(d, cell);
    for (int n = 0; n < rows_at_order(set->order); n++) {
      double position[3];
      mesh_cell_position(m, cell, nodes[set->order][n], position);
      initial.evaluate(initial.context, cell, position, nodal + n * initial.size);
    }
    interpolate(set, nodal, initial.size, record);
    part->put(part->owner, cell, record);
  }
  free(nodal);
  return OK;
}

status solver_set_part(solver *s, const char *name, field initial, error *err) {
  if (s->tick != 0 || s->domain.clusters.start != NULL)
    return fail(err, FAILED, "the initial field can be set only before the first step, and if all cells start with it");
  state_part parts[MAX_STATE_PARTS];
  const int count = solver_state_parts(s, parts);
  const state_part *part = parts;
  while (part < parts + count && strcmp(part->name, name) != 0) part++;
  const bool fits =
      part < parts + count && part->key == NULL && part->size == initial.size * rows_at_order(s->domain.problem->order);
  if (!fits) return fail(err, FAILED, "the state has no part '%s' of %d values at a point", name, initial.size);

  TRY(comm_agree(s->ranks, fill_part(&s->domain, part, initial, err), err));
  TRY(solver_send(s, 0.5, err));
  double energy = 0;
  TRY(solver_energy(s, &energy, err));
  s->initial_norm = sqrt(energy);
  return OK;
}

status solver_set_field(solver *s, field initial, error *err) { return solver_set_part(s, CELLS_PART, initial, err); }

status solver_energies(solver *s, energies *out, error *err) {
  const char *media[MAX_EQUATIONS];
  double totals[MAX_EQUATIONS][ENERGY_FORMS] = {{0}};
  *out = (energies){.count = physics_media(s->domain.problem->physics, media)};
  TRY(solver_synchronise(s, err));
  TRY(energy_total(&s->reader, terms_split_power(&s->domain, s->tick, 0), totals, err));
  for (int n = 0; n < out->count; n++)
    out->of[n] = (medium_energy){media[n], totals[n][ENERGY_KINETIC], totals[n][ENERGY_STRAIN]};
  return OK;
}

status solver_energy(solver *s, double *energy, error *err) {
  energies e;
  const status st = solver_energies(s, &e, err);
  *energy = energies_total(&e);
  return st;
}

status solver_kinetic_roots(solver *s, double *roots, error *err) {
  TRY(solver_synchronise(s, err));
  double largest[ENERGY_FORMS];
  status st = energy_measure(&s->reader, terms_split_power(&s->domain, s->tick, 0), largest, err);
  if (st == OK) st = energy_roots(&s->domain, ENERGY_KINETIC, roots, err);
  return comm_agree(s->ranks, st, err);
}

status solver_values(solver *s, int64_t count, const mesh_point *points, double *values, error *err) {
  TRY(solver_fetch(s, err));
  double q[MAX_CELL_VALUES];
  for (int64_t i = 0; i < count; i++) {
    if (i == 0 || points[i].cell != points[i - 1].cell)
      terms_read_cell(&s->domain, points[i].cell, terms_share_owed(s->tick), q);
    points_evaluate(domain_set(&s->domain, points[i].cell)->points, points[i].barycentric, q, values + i * COMPONENTS);
  }
  return OK;
}
