#include "grids/heights.h"

#include "base/alloc.h"
#include "grids/rows.h"
#include "grids/version1.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct point_list {
  const char *path;
  number_rows rows;
  int column[3];
  double unit; /* Of x and y. */
} point_list;

static double value_at(const point_list *p, int64_t row, int d) { return *rows_at(&p->rows, row, p->column[d]); }

/* A header may put the columns in any order, and give their units. The one that is left of three has the heights,
 * whatever its name. */
static status apply_header(const grid_request *r, point_list *p, heights *out, error *err) {
  int found[3] = {-1, -1, -1};
  double units[2] = {UNIT_UNKNOWN, UNIT_UNKNOWN};
  for (int c = 0; c < p->rows.columns; c++) {
    const meaning m = label_read(p->rows.header.items[c]).means;
    const int d = meaning_axis(m);
    if (d == NO_AXIS) continue;
    if (d == 2 && found[d] >= 0) {
      return fail_at(err, BAD_INPUT, p->path, p->rows.header_line,
                     "'%.60s' and '%.60s' could both be the heights; keep one", p->rows.header.items[found[d]],
                     p->rows.header.items[c]);
    }
    found[d] = c;
    if (d < 2) units[d] = frame_unit_of(m, rows_unit(&p->rows, c));
  }
  p->unit = frame_common_unit(units[0], units[1]);
  const bool has_place = found[0] >= 0 && found[1] >= 0;
  if (has_place && p->rows.columns == 3) found[2] = 3 - found[0] - found[1];
  if (has_place && found[2] >= 0) memcpy(p->column, found, sizeof found);
  if (p->column[2] < 0) return OK;
  const char *name = p->rows.header.items[p->column[2]];
  const meaning m = label_read(name).named_after;
  return heights_set_unit(r, name, rows_unit(&p->rows, p->column[2]), m == MEANS_DEPTH || m == MEANS_BOTTOM, out, err);
}

static status find_columns(const grid_request *r, point_list *p, heights *out, error *err) {
  for (int d = 0; d < 3; d++) p->column[d] = p->rows.columns == 3 ? d : -1;
  const bool has_header = p->rows.header_line > 0;
  if (has_header && r->as_version1) version1_apply_header(&p->rows, p->column, &p->unit, &out->height_unit);
  if (has_header && !r->as_version1) TRY(apply_header(r, p, out, err));
  if (p->column[0] < 0) {
    return fail_at(err, BAD_INPUT, p->path, p->rows.lines[0],
                   "found %d columns; an XYZ grid has x, y and z, or a header that names them", p->rows.columns);
  }
  for (int d = 0; d < 2; d++) TRY(rows_check_places(&p->rows, p->path, p->column[d], err));
  return rows_check_values(&p->rows, p->path, p->column[2], err);
}

static status place_on_axes(const point_list *p, const grid_axis axes[2], grid *g, error *err) {
  TRY(grid_create(p->path, (int64_t[]){axes[0].count, axes[1].count, 1}, 1, g, err));
  for (int d = 0; d < 2; d++) memcpy(g->axes[d].at, axes[d].at, (size_t)axes[d].count * sizeof(double));
  for (int64_t i = 0; i < p->rows.count; i++) {
    const double x = value_at(p, i, 0);
    const double y = value_at(p, i, 1);
    const double z = heights_mark_no_data(value_at(p, i, 2));
    double *slot = &g->values[axis_node_before(&axes[1], y) * axes[0].count + axis_node_before(&axes[0], x)];
    if (!isnan(*slot) && *slot != z) {
      return fail_at(err, BAD_INPUT, p->path, p->rows.lines[i], "(%.10g, %.10g) has another height above; keep one", x,
                     y);
    }
    *slot = z;
  }
  return OK;
}

/* Sets *stop to what bent_grid_find returns, and fills `out` if that is -1. */
static status try_bent_grid(const point_list *p, heights *out, int64_t *stop, error *err) {
  double(*points)[2] = alloc_array(p->rows.count, sizeof *points);
  if (points == NULL) return fail_memory(err);
  for (int64_t i = 0; i < p->rows.count; i++) {
    for (int d = 0; d < 2; d++) points[i][d] = value_at(p, i, d);
  }
  bent_grid found = {0};
  *stop = bent_grid_find(points, p->rows.count, &found);
  if (*stop >= 0) {
    free(points);
    return OK;
  }
  out->bent = found;
  TRY(grid_create(p->path, (int64_t[]){found.columns, found.rows, 1}, 1, &out->nodes, err));
  for (int64_t i = 0; i < p->rows.count; i++) out->nodes.values[i] = heights_mark_no_data(value_at(p, i, 2));
  return OK;
}

static status arrange(const point_list *p, const grid_axis axes[2], heights *out, error *err) {
  const bool flat = axes[0].count < 2 || axes[1].count < 2;
  const double fill = flat ? 0 : (double)p->rows.count / (double)(axes[0].count * axes[1].count);
  int64_t stop = 0;
  if (fill < 1) TRY(try_bent_grid(p, out, &stop, err));
  if (stop < 0) return OK;
  if (fill >= ROWS_LEAST_FILL) return place_on_axes(p, axes, &out->nodes, err);
  return fail_at(err, BAD_INPUT, p->path, p->rows.lines[stop],
                 "the points are not on a grid along x and y, and here they stop forming rows of equal length; put "
                 "scattered points on a grid first, as with `gmt surface` or gdal_grid");
}

static status read_points(const grid_request *r, point_list *p, grid_axis axes[2], heights *out, error *err) {
  TRY(rows_read(r->path, HEIGHTS_MAX_MIB, r->as_version1, &p->rows, err));
  TRY(find_columns(r, p, out, err));
  if (p->unit == UNIT_DEGREES && !r->as_version1) rows_join_seam(&p->rows, p->column[0]);
  for (int d = 0; d < 2; d++) TRY(rows_distinct(&p->rows, p->column[d], &axes[d], err));
  return arrange(p, axes, out, err);
}

status heights_read_xyz(const grid_request *r, heights *out, error *err) {
  point_list p = {.path = r->path, .unit = UNIT_UNKNOWN};
  grid_axis axes[2] = {{0}};
  const status st = read_points(r, &p, axes, out, err);
  for (int d = 0; d < 2; d++) free(axes[d].at);
  rows_free(&p.rows);
  return st == OK ? heights_set_frame(r, p.unit, out, err) : st;
}
