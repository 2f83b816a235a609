#include "earth/heights.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "earth/frame.h"
#include "earth/labels.h"
#include "earth/rows.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Points that fill less of the grid of their distinct x and y than this are not on it. */
static const double LEAST_FILL = 0.25;

typedef struct point_list {
  const char *path;
  number_rows rows;
  int column[3];
} point_list;

static double value_at(const point_list *p, int64_t row, int d) {
  return p->rows.values[row * p->rows.columns + p->column[d]];
}

/* A header may put the columns in any order, and give their units. */
static void apply_header(point_list *p, heights *out) {
  int found[3] = {-1, -1, -1};
  double units[2] = {UNIT_UNKNOWN, UNIT_UNKNOWN};
  for (int c = 0; c < p->rows.columns; c++) {
    const meaning m = label_read(p->rows.header.fields[c]).means;
    const int d = meaning_axis(m);
    if (d == NO_AXIS) continue;
    found[d] = c;
    const double factor = unit_factor(MEANS_X, rows_unit(&p->rows, c));
    if (d == 2) {
      out->height_unit = (factor > 0 ? factor : 1) * (m == MEANS_DEPTH ? -1 : 1);
    } else {
      units[d] = meaning_is_angle(m) ? UNIT_DEGREES : factor > 0 ? factor : UNIT_UNKNOWN;
    }
  }
  out->unit = frame_common_unit(units[0], units[1]);
  if (found[2] < 0 && p->rows.columns == 3) found[2] = 3 - found[0] - found[1];
  if (found[0] >= 0 && found[1] >= 0 && found[2] >= 0) memcpy(p->column, found, sizeof found);
}

static status find_columns(point_list *p, heights *out, error *err) {
  for (int d = 0; d < 3; d++) p->column[d] = p->rows.columns == 3 ? d : -1;
  if (p->rows.header_line > 0) apply_header(p, out);
  if (p->column[0] < 0) {
    return fail_at(err, BAD_INPUT, p->path, p->rows.lines[0],
                   "found %d columns; an XYZ grid has x, y and z, or a header that names them", p->rows.columns);
  }
  for (int d = 0; d < 3; d++) {
    const status st = rows_check_column(&p->rows, p->path, p->column[d], err);
    if (st != OK) return st;
  }
  for (int64_t i = 0; i < p->rows.count; i++) {
    if (fabs(value_at(p, i, 0)) < 1e12 && fabs(value_at(p, i, 1)) < 1e12) continue;
    return fail_at(err, BAD_INPUT, p->path, p->rows.lines[i], "this x or y is no place on a map");
  }
  return OK;
}

static int by_value(const void *a, const void *b) { return compare_real(*(const double *)a, *(const double *)b); }

static status find_distinct(const point_list *p, int d, grid_axis *out, error *err) {
  *out = (grid_axis){0, alloc_array(p->rows.count, sizeof(double))};
  if (out->at == NULL) return fail_memory(err);
  for (int64_t i = 0; i < p->rows.count; i++) out->at[i] = value_at(p, i, d);
  qsort(out->at, (size_t)p->rows.count, sizeof(double), by_value);
  for (int64_t i = 0; i < p->rows.count; i++) {
    if (i == 0 || out->at[i] != out->at[out->count - 1]) out->at[out->count++] = out->at[i];
  }
  return OK;
}

static status place_on_axes(const point_list *p, const grid_axis axes[2], grid *g, error *err) {
  const status st = grid_create(p->path, (int64_t[]){axes[0].count, axes[1].count, 1}, 1, g, err);
  if (st != OK) return st;
  for (int d = 0; d < 2; d++) memcpy(g->axes[d].at, axes[d].at, (size_t)axes[d].count * sizeof(double));
  for (int64_t i = 0; i < p->rows.count; i++) {
    const double x = value_at(p, i, 0), y = value_at(p, i, 1), z = heights_mark_no_data(value_at(p, i, 2));
    double *slot = &g->values[axis_node_before(&axes[1], y) * axes[0].count + axis_node_before(&axes[0], x)];
    if (!isnan(*slot) && *slot != z) {
      return fail_at(err, BAD_INPUT, p->path, p->rows.lines[i], "(%.10g, %.10g) has another height above; keep one", x,
                     y);
    }
    *slot = z;
  }
  return OK;
}

/* Sets *stop to what lattice_find returns, and fills `out` if that is -1. */
static status try_lattice(const point_list *p, heights *out, int64_t *stop, error *err) {
  double(*points)[2] = alloc_array(p->rows.count, sizeof *points);
  if (points == NULL) return fail_memory(err);
  for (int64_t i = 0; i < p->rows.count; i++) {
    for (int d = 0; d < 2; d++) points[i][d] = value_at(p, i, d);
  }
  lattice found = {0};
  *stop = lattice_find(points, p->rows.count, &found);
  if (*stop >= 0) {
    free(points);
    return OK;
  }
  out->bent = found;
  const status st = grid_create(p->path, (int64_t[]){found.columns, found.rows, 1}, 1, &out->nodes, err);
  for (int64_t i = 0; i < p->rows.count && st == OK; i++)
    out->nodes.values[i] = heights_mark_no_data(value_at(p, i, 2));
  return st;
}

static status arrange(const point_list *p, const grid_axis axes[2], heights *out, error *err) {
  const bool flat = axes[0].count < 2 || axes[1].count < 2;
  const double fill = flat ? 0 : (double)p->rows.count / (double)(axes[0].count * axes[1].count);
  int64_t stop = 0;
  const status st = fill < 1 ? try_lattice(p, out, &stop, err) : OK;
  if (st != OK || stop < 0) return st;
  if (fill >= LEAST_FILL) return place_on_axes(p, axes, &out->nodes, err);
  return fail_at(err, BAD_INPUT, p->path, p->rows.lines[stop],
                 "the points are not on a grid along x and y, and here they stop forming rows of equal length; put "
                 "scattered points on a grid first, as with `gmt surface` or gdal_grid");
}

status heights_read_xyz(const char *path, heights *out, error *err) {
  point_list p = {.path = path};
  grid_axis axes[2] = {{0}};
  *out = (heights){.unit = UNIT_UNKNOWN, .height_unit = 1};
  status st = rows_read(path, HEIGHTS_MAX_MIB, &p.rows, err);
  if (st == OK) st = find_columns(&p, out, err);
  for (int d = 0; d < 2 && st == OK; d++) st = find_distinct(&p, d, &axes[d], err);
  if (st == OK) st = arrange(&p, axes, out, err);
  for (int d = 0; d < 2; d++) free(axes[d].at);
  rows_free(&p.rows);
  return st;
}
