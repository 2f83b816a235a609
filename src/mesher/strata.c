#include "mesher/strata.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLED_POINTS = 129 }; /* Along x and along y. */

/* A sheet with less than this share of its greatest thickness has pinched out. */
static const double PINCHED = 1e-3;

/* How much a top may differ between two periodic sides, in m. */
static const double SEAM_TOLERANCE = 1e-3;

/* On a periodic side the heights are those of the opposite one, which must be the same. */
static status read_top(const layered_box *b, int i, double x, double y, double *top, error *err) {
  const box_layer *layer = &b->layers[i];
  *top = layer->top;
  if (!layer->surface) return OK;
  const double seam_x = b->sides[BOX_EAST] == BOUNDARY_PERIODIC && x == b->x[1] ? b->x[0] : x;
  const double seam_y = b->sides[BOX_NORTH] == BOUNDARY_PERIODIC && y == b->y[1] ? b->y[0] : y;
  *top = surface_height(layer->surface, seam_x, seam_y);
  if (seam_x == x && seam_y == y) return OK;
  const double own = surface_height(layer->surface, x, y);
  if (fabs(own - *top) <= SEAM_TOLERANCE) return OK;
  return fail(err, BAD_INPUT,
              "the top of layer %d is at (%.10g, %.10g, %.10g), but on the opposite, periodic side at (%.10g, %.10g, "
              "%.10g); make the grid the same along both, or let the sides absorb",
              i + 1, x, y, own, seam_x, seam_y, *top);
}

static status refuse_thin(const strata *s, int i, double x, double y, const stratum *column, error *err) {
  const layered_box *b = s->box;
  error_set(err, NULL, 0, "layer %d (group %d) has no room at x = %.10g, y = %.10g, between z = %.10g and ", i + 1,
            b->layers[i].group, x, y, column[i].sheet_top);
  if (i + 1 == b->layer_count)
    return fail(err, BAD_INPUT, "%sthe bottom, %.10g; lower the bottom", err->message, b->bottom);
  return fail(err, BAD_INPUT,
              "%sthe next top, %.10g; list layers from the top down and keep their tops apart, or, for a coast or the "
              "edge of a basin, give this layer a%s min_thickness, such as half its size",
              err->message, column[i + 1].top, b->layers[i].min_thickness > 0 ? " larger" : "");
}

/* Fills in the `count` sheets of one layer, whose own stratum and the next are in `given`. */
static void split_layer(const box_levels *levels, const split *splits, int count, const stratum *given, double ground,
                        stratum *out) {
  const double floor = given[1].sheet_top;
  const double least = fmin(splits->least, (given->sheet_top - floor) / count);
  out[0] = *given;
  for (int i = 1; i < count; i++) {
    const double level = (levels->below_ground ? ground : levels->datum) - splits[i].down;
    out[i].sheet_top = clamp_real(level, floor + (count - i) * least, out[i - 1].sheet_top - least);
    out[i].top = fmax(out[i].sheet_top, given[1].top);
  }
}

static status split_column(const strata *s, double x, double y, stratum *column, error *err) {
  const layered_box *whole = s->given->box;
  stratum given[BOX_MAX_LAYERS + 1];
  TRY(strata_column(s->given, x, y, given, err));
  for (int first = 0, end = 0; first < s->box->layer_count; first = end) {
    const int layer = s->splits[first].layer;
    while (end < s->box->layer_count && s->splits[end].layer == layer) end++;
    split_layer(&whole->layers[layer].levels, s->splits + first, end - first, given + layer,
                given[s->given->ground].top, column + first);
  }
  column[s->box->layer_count] = given[whole->layer_count];
  return OK;
}

status strata_column(const strata *s, double x, double y, stratum *column, error *err) {
  if (s->given != NULL) return split_column(s, x, y, column, err);
  const layered_box *b = s->box;
  const int count = b->layer_count;
  column[count] = (stratum){b->bottom, b->bottom};
  for (int i = count - 1; i >= 0; i--) {
    TRY(read_top(b, i, x, y, &column[i].top, err));
    if (b->layers[i].min_thickness > 0) column[i].top = fmax(column[i].top, column[i + 1].top);
    column[i].sheet_top = column[i].top;
  }
  for (int i = 0; i < count; i++) {
    const double least = b->layers[i].min_thickness;
    if (least > 0 && i + 1 < count) column[i + 1].sheet_top = fmin(column[i + 1].top, column[i].sheet_top - least);
    if (!(column[i].sheet_top - column[i + 1].sheet_top > PINCHED * s->extents[i].thickest))
      return refuse_thin(s, i, x, y, column, err);
  }
  return OK;
}

static void tally(const stratum *column, int layer_count, double weight, layer_extent *extents) {
  for (int i = 0; i <= layer_count; i++) {
    layer_extent *e = &extents[i];
    const double thickness = i < layer_count ? column[i].sheet_top - column[i + 1].sheet_top : 0;
    e->lowest = fmin(e->lowest, column[i].top);
    e->highest = fmax(e->highest, column[i].top);
    e->mean += weight * column[i].top;
    e->thickest = fmax(e->thickest, thickness);
    e->mean_thickness += weight * thickness;
  }
}

static status measure_layers(strata *s, stratum *column, error *err) {
  const layered_box *b = s->box;
  const int points = s->is_flat ? 1 : SAMPLED_POINTS;
  double x[SAMPLED_POINTS], y[SAMPLED_POINTS];
  box_even_planes(b->x[0], b->x[1], SAMPLED_POINTS - 1, x);
  box_even_planes(b->y[0], b->y[1], SAMPLED_POINTS - 1, y);
  for (int i = 0; i <= b->layer_count; i++) s->extents[i] = (layer_extent){.lowest = INFINITY, .highest = -INFINITY};
  for (int point = 0; point < points * points; point++) {
    TRY(strata_column(s, x[point % points], y[point / points], column, err));
    tally(column, b->layer_count, 1.0 / (points * points), s->extents);
  }
  if (b->sides[BOX_TOP] == BOUNDARY_PERIODIC && s->extents[0].lowest < s->extents[0].highest)
    return fail(err, BAD_INPUT, "the top is periodic, but it runs from z = %.10g to %.10g; make it flat",
                s->extents[0].lowest, s->extents[0].highest);
  return OK;
}

status strata_measure(const layered_box *b, strata *out, error *err) {
  return strata_measure_split(b, NULL, NULL, out, err);
}

status strata_measure_split(const layered_box *b, const strata *given, const split *splits, strata *out, error *err) {
  *out = (strata){.box = b, .given = given, .splits = splits, .is_flat = true};
  out->extents = alloc_array(b->layer_count + 1, sizeof *out->extents);
  for (int i = 0; i < b->layer_count; i++) out->is_flat &= !b->layers[i].surface;
  out->ground = box_ground_layer(b);
  stratum *column = alloc_array(b->layer_count + 1, sizeof *column);
  const status st = out->extents && column ? measure_layers(out, column, err) : fail_memory(err);
  free(column);
  return st;
}

box_material strata_material(const strata *s, int layer, double z) {
  const layered_box *b = s->box;
  const double position[3] = {(b->x[0] + b->x[1]) / 2, (b->y[0] + b->y[1]) / 2, z};
  return b->material(b->medium, b->layers[layer].group, position, s->extents[s->ground].mean - z);
}

void strata_free(strata *s) {
  free(s->extents);
  *s = (strata){0};
}
