#include "mesher/demand.h"

#include "base/numbers.h"
#include "mesh/build.h"
#include "mesher/fault.h"
#include "mesher/fineness.h"

#include <math.h>

/* The most cells that may lie in a row across the box. The lattice has room for a few times more. */
static const double MOST_ACROSS = 250000;

enum { MAP_SAMPLES = 3, DEPTH_SAMPLES = 8, SHELLS = 8 };

static double longest_side(const strata *s) {
  const layered_box *b = s->box;
  return fmax(fmax(b->x[1] - b->x[0], b->y[1] - b->y[0]), s->extents[0].highest - b->bottom);
}

static double volume_of(const bounds *b) {
  double volume = 1;
  for (int axis = 0; axis < 3; axis++) volume *= fmax(0, b->high[axis] - b->low[axis]);
  return volume;
}

static double cells_in(double volume, double size) { return CELLS_PER_BRICK * volume / (size * size * size); }

bounds demand_layer_bounds(const strata *s, int layer) {
  const layered_box *b = s->box;
  const layer_extent *e = &s->extents[layer];
  return (bounds){{b->x[0], b->y[0], e->mean - e->mean_thickness}, {b->x[1], b->y[1], e->mean}};
}

static box_material material_at(const strata *s, int layer, const double position[3]) {
  const layered_box *b = s->box;
  return b->material(b->medium, b->layers[layer].group, position, s->extents[s->ground].mean - position[2]);
}

double demand_size_at(const strata *s, int layer, fineness cells, const double position[3]) {
  return fineness_size(s->box, cells, cells.frequency > 0 ? material_at(s, layer, position).slowest : 0);
}

static void note_waves(const strata *s, int layer, const double position[3], layer_demand *d) {
  const box_material m = material_at(s, layer, position);
  const double wavelength = fineness_wavelength(s->box, s->box->layers[layer].cells, m.slowest);
  d->fastest = fmax(d->fastest, m.fastest);
  d->period = fmax(d->period, wavelength / m.slowest);
  d->wavelength = fmax(d->wavelength, wavelength);
}

static status add_volume(const strata *s, double volume, double size, layer_demand *d, error *err) {
  const double across = longest_side(s) / size;
  if (!(across <= MOST_ACROSS))
    return fail(err, BAD_INPUT,
                "%.4g cells of %.4g m across the box are more than the limit of %.0f; use a larger size, a lower "
                "frequency or a smaller box (lengths are in metres)",
                across, size, MOST_ACROSS);
  const int bin = (int)(BINS_PER_HALVING * log2(fmax(1, across)));
  d->volume[bin] += volume;
  d->size[bin] = d->size[bin] > 0 ? fmin(d->size[bin], size) : size;
  return OK;
}

/* The size that the layer's cells need at a place to follow its top, which they do for a depth of one cell. */
static double size_under_top(const strata *s, int layer, const double position[3], double size) {
  enum { ROUNDS = 4 };
  const layered_box *b = s->box;
  const box_layer *own = &b->layers[layer];
  if (own->surface == NULL || own->cells.frequency == 0 || !box_has_bcc_cells(b)) return size;
  int first = layer;
  while (first > 0 && b->layers[first - 1].surface == own->surface) first--;
  const double wavelength = material_at(s, layer, position).slowest / own->cells.frequency;
  double wanted = size;
  for (int i = 0; i < ROUNDS; i++) {
    const double x = fmin(wanted, fmin(position[0] - b->x[0], b->x[1] - position[0]));
    const double y = fmin(wanted, fmin(position[1] - b->y[0], b->y[1] - position[1]));
    const double middle = surface_height(own->surface, position[0], position[1]);
    double sag = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
      const double ends = surface_height(own->surface, position[0] - x / 2, position[1] - sign * y / 2) +
                          surface_height(own->surface, position[0] + x / 2, position[1] + sign * y / 2);
      sag = fmax(sag, fabs(ends / 2 - middle));
    }
    wanted = fmin(wanted, fineness_for_detail(wanted, wavelength, 0, sag));
  }
  return s->extents[first].mean - position[2] < wanted ? wanted : size;
}

/* Adds to *cells what the layer needs by itself. */
static status add_layer(const strata *s, int layer, layer_demand *d, double *cells, error *err) {
  enum { SAMPLES = MAP_SAMPLES * MAP_SAMPLES * DEPTH_SAMPLES };
  const bounds all = demand_layer_bounds(s, layer);
  d->finest = INFINITY;
  for (int sample = 0; sample < SAMPLES; sample++) {
    double position[3];
    for (int axis = 0, rest = sample; axis < 3; axis++, rest /= MAP_SAMPLES) {
      const int count = axis < 2 ? MAP_SAMPLES : DEPTH_SAMPLES;
      position[axis] = all.low[axis] + (all.high[axis] - all.low[axis]) * (rest % count + 0.5) / count;
    }
    const double own = demand_size_at(s, layer, s->box->layers[layer].cells, position);
    const double size = size_under_top(s, layer, position, own);
    d->finest = fmin(d->finest, own);
    d->widest = fmax(d->widest, own);
    d->coarsest = fmax(d->coarsest, size);
    if (box_is_padded(s->box)) note_waves(s, layer, position, d);
    *cells += cells_in(volume_of(&all) / SAMPLES, size);
    TRY(add_volume(s, volume_of(&all) / SAMPLES, size, d, err));
  }
  return OK;
}

/* The bounds of what lies in the layer and within a distance of the region's core. They are empty if nothing does. */
static bounds part_near(const strata *s, int layer, const box_region *r, double distance) {
  bounds part = demand_layer_bounds(s, layer);
  for (int axis = 0; axis < 3; axis++) {
    const double datum = axis == 2 && r->datum != BOX_ANY_LAYER ? s->extents[r->datum].mean : 0;
    const double low = part.low[axis], high = part.high[axis];
    part.low[axis] = clamp_real(r->core.low[axis] + datum - distance, low, high);
    part.high[axis] = clamp_real(r->core.high[axis] + datum + distance, low, high);
  }
  return part;
}

/* From the region to the layer, up or down. */
static double height_between(const strata *s, int layer, const box_region *r) {
  const layer_extent *own = &s->extents[layer];
  const double datum = r->datum != BOX_ANY_LAYER ? s->extents[r->datum].mean : 0;
  return fmax(0, fmax(own[1].lowest - r->core.high[2] - datum, r->core.low[2] + datum - own->highest) - r->radius);
}

/* Adds the region, and shells around it in each of which the size doubles. Raises *cells to what they need. */
static status add_region(const strata *s, int layer, const box_region *r, layer_demand *d, double *cells, error *err) {
  static const double roundness = 0.5; /* About the share of its bounds that a ball fills. */
  const bounds core = part_near(s, layer, r, r->radius);
  double center[3], inner = 0;
  for (int axis = 0; axis < 3; axis++) center[axis] = (core.low[axis] + core.high[axis]) / 2;
  const double size = demand_size_at(s, layer, r->cells, center);
  d->finest = fmin(d->finest, size + r->grading * height_between(s, layer, r));
  status st = OK;
  for (int shell = 0; shell < SHELLS && ldexp(size, shell) < d->coarsest && st == OK; shell++) {
    const double grown = ldexp(size, shell);
    const double distance = r->radius + (grown - size) / r->grading;
    const bounds part = part_near(s, layer, r, distance);
    const double volume = volume_of(&part) * (distance > 0 ? roundness : 1);
    *cells = fmax(*cells, cells_in(volume, grown));
    st = add_volume(s, fmax(0, volume - inner), grown, d, err);
    inner = volume;
  }
  return st;
}

/* Adds a cube on each side of it. Raises *cells to what they need. */
static status add_fault(const strata *s, int layer, layer_demand *d, double *cells, error *err) {
  const box_fault *f = &s->box->fault;
  const bounds all = demand_layer_bounds(s, layer);
  const double volume = 2 * f->size * fault_area_between(f, all.low[2], all.high[2]);
  *cells = fmax(*cells, cells_in(volume, f->size));
  return volume > 0 ? add_volume(s, volume, f->size, d, err) : OK;
}

static bool meets_layer(const strata *s, int layer, const box_region *r) {
  const layered_box *b = s->box;
  bounds all = {{b->x[0], b->y[0], s->extents[layer + 1].lowest}, {b->x[1], b->y[1], s->extents[layer].highest}};
  if (r->datum != BOX_ANY_LAYER) {
    all.low[2] -= s->extents[r->datum].highest;
    all.high[2] -= s->extents[r->datum].lowest;
  }
  for (int axis = 0; axis < 3; axis++)
    if (r->core.low[axis] - r->radius > all.high[axis] || r->core.high[axis] + r->radius < all.low[axis]) return false;
  return box_region_holds_in(r, &b->layers[layer]);
}

static status check_region(const strata *s, int region, error *err) {
  const layered_box *b = s->box;
  for (int layer = 0; layer < b->layer_count; layer++)
    if (b->regions[region].is_optional || meets_layer(s, layer, &b->regions[region])) return OK;
  return fail(
      err, BAD_INPUT,
      "region %d of refine lies outside %s; move it (z is up, so a depth is negative, and the box runs from z = "
      "%.10g to %.10g)",
      region + 1, b->regions[region].has_group ? "the layers of its group" : "the box", b->bottom,
      s->extents[0].highest);
}

status demand_estimate(const strata *s, layer_demand *out, double *total, error *err) {
  const layered_box *b = s->box;
  *total = 0;
  for (int i = 0; i < b->region_count; i++) TRY(check_region(s, i, err));
  for (int layer = 0; layer < b->layer_count; layer++) {
    double cells = 0;
    TRY(add_layer(s, layer, &out[layer], &cells, err));
    for (int i = 0; i < b->region_count; i++)
      if (box_region_holds_in(&b->regions[i], &b->layers[layer]))
        TRY(add_region(s, layer, &b->regions[i], &out[layer], &cells, err));
    if (box_has_fault(b)) TRY(add_fault(s, layer, &out[layer], &cells, err));
    *total += cells;
  }
  return demand_check_cells(b, *total, err);
}

status demand_check_cells(const layered_box *b, double cells, error *err) {
  return mesh_check_sliced_size(
      b->ranks, cells, cells / CELLS_PER_BRICK,
      "that is an estimate from below; use larger sizes, a lower frequency or a smaller box "
      "(lengths are in metres), or a larger max_aspect if a layer is thin; " BOX_OR_MORE_RANKS,
      err);
}
