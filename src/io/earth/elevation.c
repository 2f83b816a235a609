#include "earth/elevation.h"

#include "config/config.h"
#include "earth/heights.h"
#include "earth/labels.h"
#include "earth/netcdf_file.h"
#include "earth/sniff.h"

#include <math.h>
#include <stdlib.h>

struct elevation {
  heights file;
  frame frame;
  rectangle extent; /* Of all the file's nodes. */
};

typedef struct request {
  const char *path;
  const node *settings;
  const projection *map;
  rectangle box;
} request;

static bool takes_nearest(const request *r, const char *key) {
  const node *value = node_find(r->settings, key);
  return value != NULL && value->choice;
}

static status choose_field(const netcdf_file *f, const request *r, const netcdf_field **out, error *err) {
  const node *name = node_find(r->settings, "variable");
  if (name != NULL) return netcdf_named_field(f, name, out, err);
  int found = 0;
  *out = &f->fields[0];
  for (int i = 0; i < f->field_count; i++) {
    const label l = label_read(f->fields[i].name.text);
    if ((l.means != MEANS_Z && l.means != MEANS_HEIGHT) || unit_is_given(l.unit)) continue;
    *out = &f->fields[i];
    found++;
  }
  if (found == 1 || f->field_count == 1) return OK;
  return fail_at(err, BAD_INPUT, f->path, 0, "has several grids (%s); choose one, as {file: ..., variable: %s}",
                 netcdf_field_names(f).text, f->fields[0].name.text);
}

static status read_height_unit(const request *r, const netcdf_field *field, double *out, error *err) {
  const bool declared = unit_is_given(field->unit.text) && node_find(r->settings, "unit") == NULL;
  *out = (declared ? unit_factor(MEANS_HEIGHT, field->unit.text) : 1) * (field->down ? -1 : 1);
  if (*out != 0) return OK;
  return fail_at(err, BAD_INPUT, r->path, 0, "'%s' is in '%s', which is not known as a length; give `unit: m` or `km`",
                 field->name.text, field->unit.text);
}

static status read_netcdf(const request *r, elevation *e, error *err) {
  netcdf_file f;
  netcdf_axes axes = {0};
  const netcdf_field *field = NULL;
  status st = netcdf_open(r->path, 2, &f, err);
  if (st == OK) st = choose_field(&f, r, &field, err);
  if (st == OK) st = read_height_unit(r, field, &e->file.height_unit, err);
  if (st == OK) st = netcdf_read_axes(&f, field, &axes, err);
  const netcdf_request window = {&field, 1, &axes, r->settings, r->map, r->box, 0};
  if (st == OK) st = netcdf_read_grid(&f, &window, &e->frame, &e->file.nodes, err);
  if (st == OK) e->extent = netcdf_extent(&axes);
  netcdf_axes_free(&axes);
  netcdf_close(&f);
  return st;
}

/* In the file's own coordinates. */
static void node_place(const heights *h, int64_t node_index, double place[3]) {
  grid_node_place(&h->nodes, node_index, place);
  for (int d = 0; d < 2 && h->bent.points != NULL; d++) place[d] = h->bent.points[node_index][d];
}

static status read_text(const request *r, file_format format, elevation *e, error *err) {
  const status st = (format == FORMAT_ESRI ? heights_read_esri : heights_read_xyz)(r->path, &e->file, err);
  if (st != OK) return st;
  e->extent = rectangle_empty();
  for (int64_t n = 0; n < grid_node_count(&e->file.nodes); n++) {
    double place[3];
    node_place(&e->file, n, place);
    rectangle_add(&e->extent, place);
  }
  return frame_create(r->path, r->settings, r->map, e->file.unit, &e->extent, &r->box, &e->frame, err);
}

/* Some files call their heights depths. */
static status check_direction(const request *r, const heights *h, error *err) {
  if (h->height_unit > 0 || node_find(r->settings, "scale") != NULL) return OK;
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

static void to_metres(const request *r, heights *h) {
  const node *unit = node_find(r->settings, "unit");
  const double factor = (unit != NULL ? copysign(unit->choice, h->height_unit) : h->height_unit) *
                        config_number_or(r->settings, "scale", 1);
  const double none = config_number_or(r->settings, "no_data", NAN), fill = config_number_or(r->settings, "fill", NAN),
               shift = config_number_or(r->settings, "shift", 0);
  for (int64_t n = 0; n < grid_node_count(&h->nodes); n++) {
    const double value = h->nodes.values[n], height = value * factor + shift;
    const bool is_none = fabs(value - none) <= 1e-7 * fabs(none); /* As near as a float comes. */
    h->nodes.values[n] = fabs(height) < 1e9 && !is_none ? height : fill;
  }
}

/* On the axes of the grid of values. */
static void locate(const elevation *e, const double xy[2], double place[3]) {
  frame_to_grid(&e->frame, xy, place);
  if (e->file.bent.points != NULL) lattice_locate(&e->file.bent, place, place);
  place[2] = 0;
}

static status check_cover(const request *r, const elevation *e, error *err) {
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
  const rectangle span = frame_span(&e->frame, &r->box);
  const bool overlaps = rectangle_meets(&span, &e->extent);
  if (covered == NET_POINTS || (overlaps && takes_nearest(r, "outside"))) return OK;
  return fail_at(err, BAD_INPUT, r->path, 0,
                 "does not cover the box at (%.10g, %.10g): it spans %s%s, and the box %s; %s", gap[0], gap[1],
                 frame_describe(&e->frame, &e->extent).text, e->file.bent.points != NULL ? " at a slant" : "",
                 frame_describe(&e->frame, &span).text,
                 overlaps ? "shrink the box, or continue the grid's edges with {file: ..., outside: nearest}"
                          : "move the box, or say what the grid's x and y are with `coordinates` or `crs`");
}

/* Finds a point of the box whose nearest node has no data. */
static bool find_gap(const request *r, const elevation *e, double xy[2]) {
  const grid *g = &e->file.nodes;
  double place[3];
  for (int i = 0; i < NET_POINTS; i++) {
    rectangle_net_point(&r->box, i, xy);
    for (int d = 0; d < 2; d++) xy[d] += 1e-6 * ((r->box.low[d] + r->box.high[d]) / 2 - xy[d]); /* Off a cell's edge. */
    locate(e, xy, place);
    const int64_t column = llround(axis_index(&g->axes[0], place[0])), row = llround(axis_index(&g->axes[1], place[1]));
    if (isnan(g->values[row * g->axes[0].count + column])) return true;
  }
  for (int64_t n = 0; n < grid_node_count(g); n++) {
    if (!isnan(g->values[n])) continue;
    node_place(&e->file, n, place);
    frame_to_model(&e->frame, place, xy);
    if (rectangle_holds(&r->box, xy)) return true;
  }
  return false;
}

static status close_gaps(const request *r, elevation *e, error *err) {
  double xy[2];
  if (takes_nearest(r, "missing") || !find_gap(r, e, xy)) return grid_fill(r->path, &e->file.nodes, err);
  return fail_at(err, BAD_INPUT, r->path, 0,
                 "has no data at (%.10g, %.10g), inside the box; take the nearest data with {file: ..., missing: "
                 "nearest}, or a height with {file: ..., fill: 0}",
                 xy[0], xy[1]);
}

status elevation_open(const char *path, const node *settings, const projection *map, const double x[2],
                      const double y[2], elevation **out, error *err) {
  const request r = {path, settings, map, {{x[0], y[0]}, {x[1], y[1]}}};
  file_format format = FORMAT_ROWS;
  elevation *e = calloc(1, sizeof *e);
  status st = e != NULL ? sniff_format(path, &format, err) : fail_memory(err);
  if (st == OK) st = format == FORMAT_NETCDF ? read_netcdf(&r, e, err) : read_text(&r, format, e, err);
  if (st == OK) st = check_cover(&r, e, err);
  if (st == OK) st = check_direction(&r, &e->file, err);
  if (st == OK) to_metres(&r, &e->file);
  if (st == OK) st = close_gaps(&r, e, err);
  if (st != OK) elevation_close(e);
  *out = st == OK ? e : NULL;
  return st;
}

double elevation_at(const elevation *e, double x, double y) {
  double place[3], height = 0;
  locate(e, (const double[]){x, y}, place);
  grid_sample(&e->file.nodes, place, &height);
  return height;
}

void elevation_close(elevation *e) {
  if (e == NULL) return;
  heights_free(&e->file);
  frame_free(&e->frame);
  free(e);
}
