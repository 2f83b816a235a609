#include "earth/elevation.h"

#include "config/config.h"
#include "earth/map_keys.h"
#include "grids/heights.h"
#include "grids/sniff.h"

#include <math.h>

typedef struct elevation {
  heights file;
  const node *keys;
} elevation;

static status read_heights(const grid_request *r, file_format format, heights *out, error *err) {
  *out = (heights){.height_unit = 1};
  switch (format) {
  case FORMAT_NETCDF: return heights_read_netcdf(r, out, err);
  case FORMAT_GEOTIFF: return heights_read_geotiff(r, out, err);
  case FORMAT_SRTM: return heights_read_srtm(r, out, err);
  case FORMAT_ASCII_GRID: return heights_read_ascii(r, out, err);
  default: return heights_read_xyz(r, out, err);
  }
}

/* Some files call their heights depths. */
static status check_direction(const grid_request *r, const elevation *e, error *err) {
  const heights *h = &e->file;
  if (h->height_unit > 0 || node_find(e->keys, "scale") != NULL) return OK;
  double deepest = -INFINITY, shallowest = 0;
  for (int64_t n = 0; n < grid_node_count(&h->nodes); n++) {
    deepest = fmax(deepest, h->nodes.values[n]);
    shallowest = fmin(shallowest, h->nodes.values[n]);
  }
  if (deepest > 0 || shallowest == 0) return OK;
  return fail_at(err, BAD_INPUT, r->path, 0,
                 "has depths, but none above 0; if they are heights, give {file: ..., scale: -1}, and if it is all "
                 "land, `scale: 1`");
}

/* Surveys in feet mostly have their heights in feet too, but not all do. */
static status check_unit(const grid_request *r, const elevation *e, error *err) {
  const heights *h = &e->file;
  const bool in_feet = fabs(h->frame.unit - 0.3048) < 1e-3 && node_find(e->keys, "crs") == NULL;
  const bool is_told = node_find(e->keys, "unit") != NULL || node_find(e->keys, "scale") != NULL;
  if (!in_feet || h->has_height_unit || is_told || r->as_version1) return OK;
  return fail_at(err, BAD_INPUT, r->path, 0,
                 "has x and y in feet, and no unit for its heights; give {file: ..., scale: 0.3048} if they are in "
                 "feet too, or else `unit: m`");
}

static void to_metres(elevation *e) {
  heights *h = &e->file;
  const node *unit = node_find(e->keys, "unit");
  const double factor =
      (unit != NULL ? copysign(unit->choice, h->height_unit) : h->height_unit) * config_number_or(e->keys, "scale", 1);
  const double none = config_number_or(e->keys, "no_data", NAN);
  const double fill = config_number_or(e->keys, "fill", NAN);
  const double shift = config_number_or(e->keys, "shift", 0);
  for (int64_t n = 0; n < grid_node_count(&h->nodes); n++) {
    const double value = h->nodes.values[n];
    const double height = value * factor + shift;
    const bool is_none = fabs(value - none) <= 1e-7 * fabs(none); /* As near as a float comes. */
    h->nodes.values[n] = fabs(height) < 1e9 && !is_none ? height : fill;
  }
}

/* It shares the file's arrays. */
static field_data data_of(const heights *h) {
  return (field_data){.kind = FIELD_GRID, .nodes = h->nodes, .frame = h->frame, .bent = h->bent};
}

static void locate(const elevation *e, const double xy[2], double place[3]) {
  const field_data data = data_of(&e->file);
  field_data_locate(&data, (const double[]){xy[0], xy[1], 0}, place);
}

static status check_cover(const grid_request *r, const elevation *e, error *err) {
  int covered = 0;
  double gap[2] = {0};
  for (int i = NET_POINTS - 1; i >= 0; i--) {
    double xy[2], place[3];
    rectangle_net_point(&r->box, i, xy);
    locate(e, xy, place);
    const bool inside = axis_covers(&e->file.nodes.axes[0], place[0]) && axis_covers(&e->file.nodes.axes[1], place[1]);
    for (int d = 0; d < 2 && !inside; d++) gap[d] = xy[d];
    covered += inside;
  }
  const rectangle span = frame_span(&e->file.frame, &r->box);
  const bool overlaps = rectangle_meets(&span, &e->file.frame.extent);
  if (covered == NET_POINTS || (overlaps && grid_takes_nearest(e->keys, "outside"))) return OK;
  return fail_at(err, BAD_INPUT, r->path, 0,
                 "does not cover the box at (%.10g, %.10g): it spans %s%s, and the box %s; %s", gap[0], gap[1],
                 frame_describe(&e->file.frame, &e->file.frame.extent).text,
                 e->file.bent.points != NULL ? " at a slant" : "", frame_describe(&e->file.frame, &span).text,
                 overlaps ? "shrink the box, or continue the grid's edges with {file: ..., outside: nearest}"
                          : "move the box, or say what the grid's x and y are with `coordinates` or `crs`");
}

/* Finds a point of the box whose nearest node has no data. */
static bool find_gap(const grid_request *r, const elevation *e, double xy[2]) {
  const grid *g = &e->file.nodes;
  double place[3];
  for (int i = 0; i < NET_POINTS; i++) {
    rectangle_net_point(&r->box, i, xy);
    for (int d = 0; d < 2; d++) xy[d] += 1e-6 * ((r->box.low[d] + r->box.high[d]) / 2 - xy[d]); /* Off a cell's edge. */
    locate(e, xy, place);
    const int64_t column = llround(axis_index(&g->axes[0], place[0]));
    const int64_t row = llround(axis_index(&g->axes[1], place[1]));
    if (isnan(g->values[row * g->axes[0].count + column])) return true;
  }
  for (int64_t n = 0; n < grid_node_count(g); n++) {
    if (!isnan(g->values[n])) continue;
    heights_node_place(&e->file, n, place);
    frame_to_model(&e->file.frame, place, xy);
    if (rectangle_holds(&r->box, xy)) return true;
  }
  return false;
}

static status close_gaps(const grid_request *r, file_format format, elevation *e, error *err) {
  double xy[2];
  if (grid_takes_nearest(e->keys, "missing") || !find_gap(r, e, xy)) return grid_fill(r->path, &e->file.nodes, err);
  error_set(err, r->path, 0,
            "has no data at (%.10g, %.10g), inside the box; take the nearest data with {file: ..., missing: "
            "nearest}, or a height with {file: ..., fill: 0}",
            xy[0], xy[1]);
  frame_to_grid(&e->file.frame, xy, xy);
  if (format == FORMAT_SRTM) heights_name_absent_tile(r->path, xy, err);
  return BAD_INPUT;
}

static status read_and_check(const grid_request *r, elevation *e, error *err) {
  file_format format = FORMAT_ROWS;
  TRY(sniff_format(r->path, r->as_version1, &format, err));
  TRY(read_heights(r, format, &e->file, err));
  TRY(check_cover(r, e, err));
  TRY(check_direction(r, e, err));
  TRY(check_unit(r, e, err));
  to_metres(e);
  return close_gaps(r, format, e, err);
}

status elevation_read(const char *path, const node *settings, const projection *map, const double x[2],
                      const double y[2], bool as_version1, field_data *out, error *err) {
  const grid_request r = {path, grid_overrides_read(settings), map, {{x[0], y[0]}, {x[1], y[1]}}, 0, as_version1};
  elevation e = {.keys = settings};
  const status st = read_and_check(&r, &e, err);
  if (st != OK) heights_free(&e.file);
  *out = data_of(&e.file);
  return st;
}
