/* The key `plasticity`. A cell takes its values, and the prestress, at its centre. */
#include "setup/model.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/geometry.h"
#include "physics/material.h"
#include "physics/plasticity.h"
#include "setup/starts.h"
#include "setup/values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 1 << 14 };

/* Stands for a relaxation time of 0. */
static const double LEAST_TIME = 1e-30;

typedef struct solid_cell {
  int32_t group;
  local_index cell;
} solid_cell;

/* Cells of one group, whose values are found together. */
typedef struct cell_batch {
  int64_t count;
  const solid_cell *cells;
  double centre[BATCH][3], cohesion[BATCH], friction[BATCH], prestress[BATCH][STRESSES];
} cell_batch;

static int by_group(const void *left, const void *right) {
  const solid_cell *a = left, *b = right;
  return a->group != b->group ? (a->group > b->group) - (a->group < b->group) : a->cell - b->cell;
}

static status check_cell(const node *keys, const cell_batch *b, int64_t i, error *err) {
  if (b->cohesion[i] < 0)
    return refuse(err, node_find(keys, "cohesion"), "is %g Pa at " POINT_FORMAT "; it must be 0 or more",
                  b->cohesion[i], POINT_VALUES(b->centre[i]));
  if (b->friction[i] < 0 || isinf(b->friction[i]))
    return refuse(err, node_find(keys, "friction"),
                  "is %g at " POINT_FORMAT "; give the tangent of the angle of friction, such as 0.6", b->friction[i],
                  POINT_VALUES(b->centre[i]));
  return OK;
}

static status read_batch(const node *keys, model *m, cell_batch *b, plastic_rock *rocks, error *err) {
  const int32_t group = b->cells->group;
  const double(*centres)[3] = (const double(*)[3])b->centre;
  for (int64_t i = 0; i < b->count; i++) mesh_cell_center(&m->mesh, b->cells[i].cell, b->centre[i]);
  TRY(model_value(m, node_find(keys, "cohesion"), group, b->count, centres, b->cohesion, err));
  TRY(model_value(m, node_find(keys, "friction"), group, b->count, centres, b->friction, err));
  TRY(model_prestress(node_root(keys), m, group, b->count, centres, b->prestress, err));
  const double rate = 1 / fmax(config_number(keys, "relaxation_time"), LEAST_TIME);
  for (int64_t i = 0; i < b->count; i++) {
    TRY(check_cell(keys, b, i, err));
    if (isinf(b->cohesion[i])) continue;
    plastic_rock *rock = &rocks[b->cells[i].cell];
    *rock = (plastic_rock){.rate = rate, .cohesion = b->cohesion[i], .friction = b->friction[i]};
    memcpy(rock->prestress, b->prestress[i], sizeof rock->prestress);
  }
  return OK;
}

static status read_solids(const node *keys, model *m, solid_cell *solids, cell_batch *b, plastic_rock *rocks,
                          error *err) {
  int64_t count = 0;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    if (!material_is_fluid(&m->problem.materials[cell])) solids[count++] = (solid_cell){m->mesh.group[cell], cell};
  }
  qsort(solids, (size_t)count, sizeof *solids, by_group);
  for (int64_t first = 0; first < count; first += b->count) {
    b->cells = solids + first;
    b->count = 1;
    while (b->count < min_int64(BATCH, count - first) && b->cells[b->count].group == b->cells->group) b->count++;
    TRY(read_batch(keys, m, b, rocks, err));
  }
  return OK;
}

static void allow_for_yielding(const node *keys, const plastic_rock *rocks, model *m) {
  const comm *ranks = m->problem.ranks;
  int64_t count = 0;
  double top = -INFINITY, bottom = INFINITY;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    if (!plastic_rock_yields_at_rest(&rocks[cell])) continue;
    double centre[3];
    mesh_cell_center(&m->mesh, cell, centre);
    count++;
    top = fmax(top, centre[2]);
    bottom = fmin(bottom, centre[2]);
  }
  count = comm_reduce_integer(ranks, COMM_SUM, count);
  if (count == 0) return;
  model_start_at_once(m);
  bottom = comm_reduce_real(ranks, COMM_MIN, bottom);
  top = comm_reduce_real(ranks, COMM_MAX, top);
  warn_with(&m->warnings, node_error, keys,
            "%" PRId64 " cell(s) from z = %.6g to %.6g m yield at t = 0 under the prestress alone, and will send out "
            "waves; raise the cohesion or the friction, and mind that compression is negative",
            count, bottom, top);
}

static status read_plasticity(const node *keys, model *m, double *numbers, error *err) {
  plastic_rock *rocks = (plastic_rock *)numbers;
  solid_cell *solids = alloc_array(m->mesh.cell_count, sizeof *solids);
  cell_batch *b = malloc(sizeof *b);
  const status st = solids != NULL && b != NULL ? read_solids(keys, m, solids, b, rocks, err) : fail_memory(err);
  free(solids);
  free(b);
  TRY(comm_agree(m->problem.ranks, st, err));
  allow_for_yielding(keys, rocks, m);
  return OK;
}

const term_reader plasticity_reader = {
    .key = "plasticity",
    .attribute = "of_plasticity",
    .difference = "other plasticity, or another prestress",
    .presence = "there is plasticity",
    .term = &plasticity_term,
    .read = read_plasticity,
    .further_numbers = sizeof(plastic_rock) / sizeof(double) - 1,
    .state_numbers = STRESSES,
};
