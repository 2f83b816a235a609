#include "report/section.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/gather.h"
#include "plan/coverage.h"
#include "report/picture.h"

#include <stdlib.h>
#include <string.h>

/* A section with more cells keeps those that hold a node of a lattice with about so many. */
enum { MOST_CELLS = 20000 };

/* The corners of the polygon, as the distance along the section and z, and then what the cell has. */
static const char *const names[] = {"h0", "z0", "h1", "z1",  "h2",    "z2",   "h3",
                                    "z3", "vp", "vs", "rho", "order", "step", "frequency"};
enum { CORNER_COLUMNS = 8, COLUMNS = COUNT_OF(names) };

typedef struct cut_cell {
  global_id id;
  double columns[COLUMNS];
} cut_cell;

typedef struct cutter {
  const model *model;
  int along;
  double at;
  double spacing; /* Of the lattice, or 0. */
  int64_t count, capacity;
  cut_cell *cells;
} cutter;

/* Gives four corners in their order around the polygon, of which two are one if it is a triangle. A vertex in the plane
 * counts as before it, so a face in the plane belongs to one of its cells. Returns whether the polygon has an area. */
static bool cut(const cutter *c, local_index cell, double corners[4][2]) {
  const mesh *cells = &c->model->mesh;
  const int across = 1 - c->along;
  const double *sides[2][4];
  int counts[2] = {0, 0};
  for (int k = 0; k < 4; k++) {
    const double *vertex = cells->vertices[cells->cells[cell][k]];
    const int side = vertex[across] > c->at;
    sides[side][counts[side]++] = vertex;
  }
  if (counts[0] == 0 || counts[1] == 0) return false;
  for (int k = 0; k < 4; k++) {
    const bool is_even = counts[0] == 2;
    const double *from = sides[0][is_even ? k / 2 : min_int(k, counts[0] - 1)];
    const double *to = sides[1][is_even ? (k + 1) / 2 % 2 : min_int(k, counts[1] - 1)];
    const double share = (c->at - from[across]) / (to[across] - from[across]);
    corners[k][0] = from[c->along] + share * (to[c->along] - from[c->along]);
    corners[k][1] = from[2] + share * (to[2] - from[2]);
  }
  const double area = (corners[2][0] - corners[0][0]) * (corners[3][1] - corners[1][1]) -
                      (corners[2][1] - corners[0][1]) * (corners[3][0] - corners[1][0]);
  return fabs(area) > 1e-9 * mesh_squared_edge(cells, cell, 0, 1) &&
         !padding_holds(&c->model->meshing.padding, cells, cell);
}

/* The nodes are at odd fractions of the spacing, so that they miss the edges of a regular mesh. */
static bool holds_node(const double corners[4][2], double spacing) {
  static const double shifts[2] = {0.381966, 0.707107};
  double at[4][2], low = INFINITY, high = -INFINITY;
  for (int k = 0; k < 4; k++) {
    for (int d = 0; d < 2; d++) at[k][d] = corners[k][d] / spacing + shifts[d];
    low = fmin(low, at[k][1]);
    high = fmax(high, at[k][1]);
  }
  for (int64_t line = 0; (double)line < high - ceil(low); line++) {
    const double z = ceil(low) + (double)line;
    double left = INFINITY, right = -INFINITY;
    for (int k = 0; k < 4; k++) {
      const double *a = at[k], *b = at[(k + 1) % 4];
      if ((a[1] > z) == (b[1] > z)) continue;
      const double h = a[0] + (z - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
      left = fmin(left, h);
      right = fmax(right, h);
    }
    if (ceil(left) < right) return true;
  }
  return false;
}

/* The speeds are those at the reference frequency. An anisotropic cell has its fastest qP and its slowest qS. */
static void describe(const model *m, local_index cell, double *out) {
  material own = m->problem.materials[cell];
  if (own.stiffness == NULL) attenuation_relax(problem_attenuation(&m->problem), &own);
  const cell_steps steps = model_cell_steps(m, cell);
  const double step = m->clusters.dt * (double)m->clusters.period[steps.cluster];
  const double values[] = {material_vp(&own), material_vs(&own), own.rho, steps.order, step, coverage_of_cell(m, cell)};
  memcpy(out, values, sizeof values);
}

/* Leaves `cells` NULL if memory runs out. */
static void cut_all(cutter *c) {
  const mesh *cells = &c->model->mesh;
  c->count = 0;
  for (local_index cell = 0; cell < cells->cell_count && c->cells != NULL; cell++) {
    double corners[4][2];
    if (!cut(c, cell, corners) || (c->spacing > 0 && !holds_node(corners, c->spacing))) continue;
    cut_cell *grown = alloc_grow(c->cells, &c->capacity, c->count + 1, sizeof *grown);
    if (grown == NULL) free(c->cells);
    c->cells = grown;
    if (grown == NULL) return;
    cut_cell *added = &grown[c->count++];
    added->id = mesh_cell_id(cells, cell);
    memcpy(added->columns, corners, sizeof corners);
    describe(c->model, cell, added->columns + CORNER_COLUMNS);
  }
}

/* As 16 bits from `low` to `high`, the low byte first. The step and the frequency go by their logarithms. */
static void add_column(page_data *d, cJSON *columns, int column, const comm_received *all, uint8_t *bytes) {
  const cut_cell *cells = all->items;
  raster_scale scale = {INFINITY, -INFINITY, column >= COLUMNS - 2};
  for (int64_t i = 0; i < all->count; i++) {
    scale.low = fmin(scale.low, cells[i].columns[column]);
    scale.high = fmax(scale.high, cells[i].columns[column]);
  }
  for (int64_t i = 0; i < all->count; i++) {
    const uint16_t word = (uint16_t)lround(UINT16_MAX * raster_share(cells[i].columns[column], scale));
    bytes[2 * i] = (uint8_t)word;
    bytes[2 * i + 1] = (uint8_t)(word >> 8);
  }
  cJSON *item = data_add_scale(d, columns, names[column], scale);
  data_add_bytes(d, item, "words", bytes, 2 * (size_t)all->count);
}

static void add_cells(page_data *d, cJSON *list, const cutter *c, int64_t total, const comm_received *all) {
  cJSON *part = data_add(d, list, NULL, cJSON_CreateObject());
  data_add_number(d, part, "along", c->along);
  data_add_number(d, part, "at", c->at);
  data_add_number(d, part, "cells", (double)total);
  data_add_number(d, part, "spacing", c->spacing);
  cJSON *columns = data_add(d, part, "columns", cJSON_CreateObject());
  uint8_t *bytes = alloc_array(all->count, 2);
  d->json.out_of_memory |= bytes == NULL;
  for (int column = 0; column < COLUMNS && bytes != NULL; column++) add_column(d, columns, column, all, bytes);
  free(bytes);
}

status section_add(page_data *d, cJSON *list, const model *m, int along, double at, error *err) {
  const comm *ranks = m->problem.ranks;
  cutter c = {.model = m, .along = along, .at = at, .capacity = 1, .cells = alloc_array(1, sizeof(cut_cell))};
  cut_all(&c);
  const int64_t total = comm_reduce_integer(ranks, COMM_SUM, c.count);
  if (total > MOST_CELLS) {
    const bounds *box = &m->whole.box;
    c.spacing = sqrt((box->high[along] - box->low[along]) * (box->high[2] - box->low[2]) / MOST_CELLS);
    cut_all(&c);
  }
  comm_received all = {0};
  const status st = gather_in_order(ranks, c.cells, c.count, sizeof *c.cells, &all, err);
  if (st == OK && all.count > 0) add_cells(d, list, &c, total, &all);
  comm_received_free(&all);
  free(c.cells);
  return st;
}

double section_bytes(const model *m) {
  static const double base64 = 4.0 / 3;
  const double cells = (double)(m->whole.cells - m->whole.padding_cells);
  return base64 * 2 * COLUMNS * fmin(pow(cells, 2.0 / 3) * 2, MOST_CELLS);
}
