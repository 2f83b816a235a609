#include "grids/heights.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

void heights_node_place(const heights *h, int64_t node_index, double place[3]) {
  grid_node_place(&h->nodes, node_index, place);
  for (int d = 0; d < 2 && h->bent.points != NULL; d++) place[d] = h->bent.points[node_index][d];
}

status heights_set_frame(const grid_request *r, double unit, heights *h, error *err) {
  rectangle extent = rectangle_empty();
  const int64_t count = grid_node_count(&h->nodes);
  const int64_t step = h->bent.points != NULL ? 1 : count - 1; /* Two corners span a straight grid. */
  for (int64_t n = 0; n < count; n += step) {
    double place[3];
    heights_node_place(h, n, place);
    rectangle_add(&extent, place);
  }
  return frame_create(r, &(grid_system){.unit = unit}, &extent, &h->frame, err);
}

status heights_set_unit(const grid_request *r, const char *what, const char *unit, bool down, heights *h, error *err) {
  const bool declared = unit_is_given(unit) && !r->given.has_height_unit;
  h->has_height_unit = declared;
  h->height_unit = (declared ? unit_factor(MEANS_HEIGHT, unit) : 1) * (down ? -1 : 1);
  if (h->height_unit != 0) return OK;
  return fail_at(err, BAD_INPUT, r->path, 0,
                 "'%.60s' is in '%.60s', which is not known as a length; give `unit: m` or `km`", what, unit);
}

/* Counted along the rising axis. The same turns that into the file's count. */
static int64_t turned(const raster *g, int d, int64_t i) { return g->steps[d] < 0 ? g->counts[d] - 1 - i : i; }

static status make_axis(const char *path, const raster *g, int d, grid_axis *out, error *err) {
  const int64_t count = g->counts[d];
  if (count < 2 || count > MAX_AXIS_NODES) {
    return fail_at(err, BAD_INPUT, path, 0, "has %" PRId64 " %s; give 2 to %d", count, d == 0 ? "columns" : "rows",
                   MAX_AXIS_NODES);
  }
  const double first = g->first[d], step = g->steps[d];
  if (!(fabs(first) + fabs(step) * (double)count < 1e12 && fabs(step) > 1e-12 * (1 + fabs(first))))
    return fail_at(err, BAD_INPUT, path, 0, "has steps of %g from %g, which is no grid on a map", step, first);
  *out = (grid_axis){count, alloc_array(count, sizeof(double))};
  if (out->at == NULL) return fail_memory(err);
  for (int64_t i = 0; i < count; i++) out->at[i] = first + (double)turned(g, d, i) * step;
  return OK;
}

status raster_open(const grid_request *r, const grid_system *declared, raster *g, heights *out, error *err) {
  grid_axis axes[3] = {{0}};
  g->part = (grid_part){.frame = &out->frame, .nodes = &out->nodes, .components = 1};
  status st = OK;
  for (int d = 0; d < 2 && st == OK; d++) st = make_axis(r->path, g, d, &axes[d], err);
  if (st == OK) st = window_open(r, declared, axes, &g->part, err);
  for (int d = 0; d < 2; d++) free(axes[d].at);
  return st;
}

int64_t raster_index(const raster *g, int d, int64_t i) { return turned(g, d, window_node(&g->part.along[d], i)); }

double heights_mark_no_data(double value) { return grid_means_no_data(value) || fabs(value) > 1e7 ? NAN : value; }

void heights_free(heights *h) {
  grid_free(&h->nodes);
  frame_free(&h->frame);
  free(h->bent.points);
  *h = (heights){0};
}
