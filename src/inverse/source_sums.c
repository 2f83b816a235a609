#include "inverse/source_sums.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

/* The pieces of so many points travel to their sources' ranks at once. */
enum { POINTS_AT_ONCE = 16 };

typedef struct piece_row {
  int64_t index;
  global_id cell;
  double values[];
} piece_row;

static int64_t width_of(const source_sums *s) { return SOURCE_ROW_TIMES + (int64_t)s->times; }
static size_t bytes_of(const source_sums *s) { return sizeof(piece_row) + (size_t)width_of(s) * sizeof(double); }

static piece_row *row_at(const source_sums *s, void *rows, int64_t i) {
  return (piece_row *)((char *)rows + (size_t)i * bytes_of(s));
}

static int64_t own_source(const source_sums *s, int64_t index) {
  return ids_find(s->model->points.indices, s->model->points.source_count, index);
}

static double *sum_of(const source_sums *s, int64_t source) { return s->sums + (-1 - s->place[source]) * width_of(s); }

static status find_places(source_sums *s, error *err) {
  const model *m = s->model;
  s->place = alloc_array(m->points.source_count, sizeof *s->place);
  s->of_source = alloc_array(m->points.source_count, sizeof *s->of_source);
  if (s->place == NULL || s->of_source == NULL) return fail_memory(err);
  for (int64_t i = 0; i < m->points.source_count; i++) s->place[i] = -1;
  for (int64_t i = 0; i < m->sources.count; i++)
    if (m->points.origins[i].spread == NOT_SPREAD) s->place[own_source(s, m->points.origins[i].index)] = i;
  int64_t rows = 0;
  for (int64_t i = 0; i < m->points.source_count; i++)
    if (s->place[i] < 0) s->place[i] = -1 - rows++;
  s->sums = alloc_array(rows * width_of(s), sizeof *s->sums);
  return s->sums != NULL ? OK : fail_memory(err);
}

static status fill_row(const source_sums *s, int64_t piece, piece_row *row, error *err) {
  const model *m = s->model;
  const source_gradient g = adjoint_source_gradient(s->run, piece);
  *row = (piece_row){m->points.origins[piece].index, mesh_cell_id(&m->mesh, m->points.pieces[piece].place.cell)};
  memcpy(row->values, &g, sizeof g);
  return adjoint_time_gradient(s->run, piece, s->interval, s->times, row->values + SOURCE_ROW_TIMES, err);
}

static int by_source_and_cell(const void *left, const void *right) {
  const piece_row *a = left;
  const piece_row *b = right;
  return a->index != b->index ? compare_int64(a->index, b->index) : compare_int64(a->cell, b->cell);
}

/* Collective. Of this rank's pieces from `first` to `end`, those that are shares. */
static status add_pieces(source_sums *s, int64_t first, int64_t end, error *err) {
  const model *m = s->model;
  int64_t count = 0;
  for (int64_t i = first; i < end; i++) count += m->points.origins[i].spread != NOT_SPREAD;
  void *rows = alloc_array(count, bytes_of(s));
  int32_t *homes = alloc_array(count, sizeof *homes);
  status st = rows != NULL && homes != NULL ? OK : fail_memory(err);
  for (int64_t i = first, n = 0; i < end && st == OK; i++) {
    if (m->points.origins[i].spread == NOT_SPREAD) continue;
    homes[n] = m->points.origins[i].home;
    st = fill_row(s, i, row_at(s, rows, n++), err);
  }
  comm_received arrived = {0};
  st = comm_agree(m->problem.ranks, st, err);
  if (st == OK) st = comm_route(m->problem.ranks, rows, homes, count, bytes_of(s), &arrived, err);
  if (st == OK) qsort(arrived.items, (size_t)arrived.count, bytes_of(s), by_source_and_cell);
  for (int64_t i = 0; i < arrived.count; i++) {
    const piece_row *row = row_at(s, arrived.items, i);
    double *sum = sum_of(s, own_source(s, row->index));
    for (int64_t k = 0; k < width_of(s); k++) sum[k] += row->values[k];
  }
  comm_received_free(&arrived);
  free(rows);
  free(homes);
  return st;
}

status source_sums_create(source_sums *s, error *err) {
  const model *m = s->model;
  status st = comm_agree(m->problem.ranks, find_places(s, err), err);
  for (int64_t point = 0, first = 0, end = 0; point < m->points.spread_count && st == OK; first = end) {
    point += POINTS_AT_ONCE;
    while (end < m->sources.count && m->points.origins[end].spread < point) end++;
    st = add_pieces(s, first, end, err);
  }
  for (int64_t i = 0; i < m->points.source_count && st == OK; i++) {
    if (s->place[i] >= 0) {
      s->of_source[i] = adjoint_source_gradient(s->run, s->place[i]);
    } else {
      memcpy(&s->of_source[i], sum_of(s, i), sizeof *s->of_source);
    }
  }
  return st;
}

status source_sums_times(const source_sums *s, int64_t source, double *gradient, error *err) {
  if (s->place[source] >= 0)
    return adjoint_time_gradient(s->run, s->place[source], s->interval, s->times, gradient, err);
  memcpy(gradient, sum_of(s, source) + SOURCE_ROW_TIMES, (size_t)s->times * sizeof *gradient);
  return OK;
}

void source_sums_free(source_sums *s) {
  free(s->place);
  free(s->sums);
  free(s->of_source);
}
