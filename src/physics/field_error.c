#include "physics/field_error.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "comm/total.h"
#include "mesh/quadrature.h"
#include "physics/components.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = MAX_ORDER + 1, MOST_POINTS = MOST_NODES * MOST_NODES * MOST_NODES, BATCH_CELLS = 64 };
enum { STRESS_OFF, VELOCITY_OFF, STRESS_SIZE, VELOCITY_SIZE, SUMS };

typedef struct workspace {
  quadrature rule;
  mesh_point points[BATCH_CELLS * MOST_POINTS];
  double values[BATCH_CELLS * MOST_POINTS][COMPONENTS];
} workspace;

static void set_rule(int nodes, workspace *w) {
  quadrature_of_cell(nodes, &w->rule);
  for (int i = 0; i < BATCH_CELLS * w->rule.count; i++)
    memcpy(w->points[i].barycentric, w->rule.barycentric[i % w->rule.count], sizeof w->points[i].barycentric);
}

/* `sums` is [SUMS][cell]. */
static void integrate(const mesh *m, field exact, const workspace *w, int64_t first_point, double *sums) {
  const local_index cell = w->points[first_point].cell;
  const double volume = mesh_cell_geometry(m, cell).volume;
  double own[SUMS] = {0};
  for (int i = 0; i < w->rule.count; i++) {
    double position[3], expected[COMPONENTS];
    mesh_cell_position(m, cell, w->points[first_point + i].barycentric, position);
    exact.evaluate(exact.context, cell, position, expected);
    for (int k = 0; k < COMPONENTS; k++) {
      const double off = w->values[first_point + i][k] - expected[k];
      own[k < STRESSES ? STRESS_OFF : VELOCITY_OFF] += w->rule.weight[i] * off * off;
      own[k < STRESSES ? STRESS_SIZE : VELOCITY_SIZE] += w->rule.weight[i] * expected[k] * expected[k];
    }
  }
  for (int64_t sum = 0; sum < SUMS; sum++) sums[sum * m->cell_count + cell] = volume * own[sum];
}

/* Collective. Every rank makes as many calls as the one with the most cells. */
static status integrate_all(const problem *p, solver *s, field exact, workspace *w, double *sums, error *err) {
  const int64_t own = p->mesh->cell_count;
  const int64_t most = comm_reduce_integer(p->ranks, COMM_MAX, own);
  status st = OK;
  for (int64_t first = 0; first < most && st == OK; first += BATCH_CELLS) {
    const int64_t cells = clamp_int64(own - first, 0, BATCH_CELLS);
    for (int64_t i = 0; i < cells * w->rule.count; i++) w->points[i].cell = (local_index)(first + i / w->rule.count);
    st = solver_values(s, cells * w->rule.count, w->points, w->values[0], err);
#pragma omp parallel for schedule(static)
    for (int64_t i = 0; i < cells; i++) integrate(p->mesh, exact, w, i * w->rule.count, sums);
  }
  return st;
}

status field_error_measure(const problem *p, solver *s, field exact, field_error *out, error *err) {
  const int64_t cells = p->mesh->cell_count;
  workspace *w = alloc_array(1, sizeof *w);
  double *sums = alloc_array(SUMS * cells, sizeof *sums);
  double totals[SUMS];
  status st = comm_agree(p->ranks, w != NULL && sums != NULL ? OK : fail_memory(err), err);
  if (st == OK) {
    set_rule(p->order + 1, w);
    st = integrate_all(p, s, exact, w, sums, err);
  }
  if (st == OK) {
    for (int sum = 0; sum < SUMS; sum++) totals[sum] = total_of(p->ranks, sums + sum * cells, cells);
    *out = (field_error){.stress = sqrt(totals[STRESS_OFF] / totals[STRESS_SIZE]),
                         .velocity = sqrt(totals[VELOCITY_OFF] / totals[VELOCITY_SIZE])};
  }
  free(w);
  free(sums);
  return st;
}
