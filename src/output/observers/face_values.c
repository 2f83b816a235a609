#include "observers/face_values.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "physics/sea_surface.h"
#include "submesh/face_fit.h"

#include <stdlib.h>

enum { SLIP, SLIP_PARTS, RATE = SLIP_PARTS + 2, RATE_PARTS, TRACTION = RATE_PARTS + 2, PEAK_RATE = TRACTION + 3, TIME };

static const variable fault_variables[] = {{"slip", "m", SLIP, 1},
                                           {"slip_strike", "m", SLIP_PARTS, 1},
                                           {"slip_dip", "m", SLIP_PARTS + 1, 1},
                                           {"slip_rate", "m/s", RATE, 1},
                                           {"rate_strike", "m/s", RATE_PARTS, 1},
                                           {"rate_dip", "m/s", RATE_PARTS + 1, 1},
                                           {"traction_normal", "Pa", TRACTION + NORMAL, 1},
                                           {"traction_strike", "Pa", TRACTION + STRIKE, 1},
                                           {"traction_dip", "Pa", TRACTION + DIP, 1},
                                           {"peak_rate", "m/s", PEAK_RATE, 1},
                                           {"rupture_time", "s", TIME, 1}};

static const variable sea_variables[] = {{"height", "m", 0, 1}};

double fault_rupture_time(const model *m, const face_group *g, int64_t face, double peak_rate, double steps_locked) {
  static const double ruptured_rate = 1e-3; /* As in kernels/faces/fault.tg. */
  const int cluster = m->clusters.of_cell[g->sides[face][0] / CELL_FACES];
  return peak_rate > ruptured_rate ? steps_locked * ((double)m->clusters.period[cluster] * m->clusters.dt) : NAN;
}

typedef struct fault_reading {
  const model *model;
  const submesh *submesh;
  face_fit fit;
  float *columns;
  int64_t length; /* Of a column. */
  double *array;  /* Room for three numbers at each point of a group. */
} fault_reading;

/* From `array` to some columns. */
static void spread(const fault_reading *r, const face_group *g, int first, int components, fit_kind kind) {
  for (int64_t face = 0; face < g->count; face++) {
    const int64_t item = selection_find(&r->submesh->selection, g->sides[face][0]);
    for (int c = 0; c < components && item >= 0; c++)
      face_fit_apply(&r->fit, kind, r->array + (face * components + c) * r->fit.known,
                     r->columns + (first + c) * r->length + item * r->fit.shown);
  }
}

static status read_group(const fault_reading *r, const face_group *g, solver *s, error *err) {
  static const struct {
    const char *name;
    int first, components;
    fit_kind kind;
  } arrays[] = {{"slip", SLIP_PARTS, 2, FIT_POLYNOMIAL},
                {"slip_rate", RATE_PARTS, 2, FIT_POLYNOMIAL},
                {"traction", TRACTION, 3, FIT_BILINEAR},
                {"peak_rate", PEAK_RATE, 1, FIT_BILINEAR}};
  for (int i = 0; i < COUNT_OF(arrays); i++) {
    TRY(solver_read_faces(s, g, arrays[i].name, r->array, err));
    spread(r, g, arrays[i].first, arrays[i].components, arrays[i].kind);
  }
  const int known = r->model->faults.rule.count;
  double *locked = r->array + g->count * known;
  TRY(solver_read_faces(s, g, "steps_locked", locked, err));
  for (int64_t n = 0; n < g->count * known; n++) {
    if (face_group_leads(g, &r->model->mesh, n / known))
      r->array[n] = fault_rupture_time(r->model, g, n / known, r->array[n], locked[n]);
  }
  spread(r, g, TIME, 1, FIT_BILINEAR);
  return OK;
}

static void add_lengths(float *at, int64_t length) {
  at[SLIP * length] = hypotf(at[SLIP_PARTS * length], at[(SLIP_PARTS + 1) * length]);
  at[RATE * length] = hypotf(at[RATE_PARTS * length], at[(RATE_PARTS + 1) * length]);
}

static status read_faults(const model *m, const submesh *g, solver *s, float *columns, error *err) {
  const model_faults *all = &m->faults;
  fault_reading r = {m, g, .columns = columns, .length = g->selection.count * g->subdivision.point_count};
  face_fit_make(m->problem.order, &all->rule, &g->subdivision, &r.fit);
  r.array = alloc_array(3 * model_faults_own_faces(m) * all->rule.count, sizeof *r.array);
  status st = comm_agree(m->problem.ranks, r.array != NULL ? OK : fail_memory(err), err);
  for (int n = 0; n < model_faults_group_count(m) && st == OK; n++) st = read_group(&r, &all->groups[n], s, err);
  for (int64_t n = 0; n < r.length && st == OK; n++) add_lengths(columns + n, r.length);
  free(r.array);
  return st;
}

/* De Casteljau's algorithm. The coefficients are in the order of face_row, in kernels/bernstein.tg. */
static double height_at(int order, const double *coefficients, const double *on_face) {
  double rows[MAX_ORDER * (MAX_ORDER + 1) / 2] = {0};
  for (int n = 0; n < sea_surface_rows(order); n++) rows[n] = coefficients[n];
  for (int lines = order - 1; lines > 0; lines--) {
    for (int line = 0, n = 0; line < lines; line++) {
      for (int c = 0; c <= line; c++, n++)
        rows[n] = on_face[0] * rows[n] + on_face[1] * rows[n + line + 1] + on_face[2] * rows[n + line + 2];
    }
  }
  return rows[0];
}

static status read_sea(const model *m, const submesh *g, solver *s, float *columns, error *err) {
  const face_group *sea = m->faults.sea;
  const int rows = sea_surface_rows(m->problem.order);
  const int shown = g->subdivision.point_count;
  double *heights = alloc_array(sea->count * rows, sizeof *heights);
  status st = comm_agree(m->problem.ranks, heights != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = solver_read_faces(s, sea, "height", heights, err);
  for (int64_t face = 0; face < sea->count && st == OK; face++) {
    const int64_t item = selection_find(&g->selection, sea->sides[face][0]);
    for (int p = 0; p < shown && item >= 0; p++)
      columns[item * shown + p] = (float)height_at(m->problem.order, heights + face * rows, g->subdivision.weights[p]);
  }
  free(heights);
  return st;
}

const face_values fault_face_values = {fault_variables, COUNT_OF(fault_variables), read_faults};
const face_values sea_face_values = {sea_variables, COUNT_OF(sea_variables), read_sea};
