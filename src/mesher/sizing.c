#include "mesher/sizing.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "mesher/fineness.h"

#include <stdlib.h>
#include <string.h>

/* Cells that reach into a region by less than this share of its size stay outside. Otherwise a region whose side is a
 * plane of the lattice would get another layer of cells. */
static const double OVERLAP = 0.1;

/* Speeds are sampled this share of the way from a corner to the centre, to stay off jumps that lie on a top. */
static const double INSET = 0.1;

/* Cells keep their size over this share of the padding's margin. The rest of it matters only to longer waves. */
static const double FINE_MARGIN = 0.6;

status sizing_create(const strata *s, const lattice *l, sizing *out, error *err) {
  const int count = s->box->region_count;
  *out = (sizing){.strata = s, .lattice = l, .near_count = {count}};
  out->near = alloc_array((int64_t)SIZING_ROWS * count, sizeof *out->near);
  if (!out->near) return fail_memory(err);
  for (int i = 0; i < count; i++) out->near[i] = i;
  return OK;
}

uint64_t sizing_remember(const sizing *s, int generation) {
  const int *kept = s->near + (ptrdiff_t)(generation + 1) * s->strata->box->region_count;
  uint64_t regions = 0;
  for (int i = 0; i < s->near_count[generation + 1]; i++) regions |= UINT64_C(1) << kept[i] % 64;
  return regions;
}

void sizing_recall(sizing *s, int generation, uint64_t regions) {
  const int count = s->strata->box->region_count;
  int *near = s->near + (ptrdiff_t)generation * count;
  s->near_count[generation] = 0;
  for (int i = 0; i < count; i++)
    if (regions >> i % 64 & 1) near[s->near_count[generation]++] = i;
}

void sizing_free(sizing *s) {
  free(s->near);
  *s = (sizing){0};
}

/* The speeds of the slowest wave in a cell, read when a demand first needs them. */
typedef struct speeds {
  double least, most;
  double slope; /* Of a linear fit, in 1/s. */
} speeds;

/* Of the linear function with these values at the corners. */
static double slope_of(const placed_cell *cell, const double values[4]) {
  double edge[3][3], normal[3], gradient[3] = {0};
  for (int k = 0; k < 3; k++) vector_difference(cell->position[k + 1], cell->position[0], edge[k]);
  for (int k = 0; k < 3; k++) {
    vector_cross(edge[(k + 1) % 3], edge[(k + 2) % 3], normal);
    for (int axis = 0; axis < 3; axis++) gradient[axis] += (values[k + 1] - values[0]) * normal[axis];
  }
  return vector_length(gradient) / fabs(vector_dot(normal, edge[2]));
}

static speeds read_speeds(const strata *s, const placed_cell *cell) {
  const layered_box *b = s->box;
  speeds found = {INFINITY, 0, 0};
  double at[5];
  for (int sample = 0; sample <= 4; sample++) { /* Near each corner, and at the centre. */
    double position[3] = {0}, ground = 0;
    for (int k = 0; k < 4; k++) {
      const double weight = sample == 4 ? 0.25 : INSET / 4 + (k == sample) * (1 - INSET);
      for (int axis = 0; axis < 3; axis++) position[axis] += weight * cell->position[k][axis];
      ground += weight * cell->column[k][s->ground].top;
    }
    at[sample] = b->material(b->medium, b->layers[cell->layer].group, position, ground - position[2]).slowest;
    found.least = fmin(found.least, at[sample]);
    found.most = fmax(found.most, at[sample]);
  }
  if (found.most > found.least) found.slope = slope_of(cell, at);
  return found;
}

/* The most by which the sheet's own top or floor misses the middle of an edge that lies on it. */
static double sag_of_edges(const layered_box *b, const placed_cell *cell) {
  double sag = 0;
  for (int layer = cell->layer; layer <= cell->layer + 1 && layer < b->layer_count; layer++) {
    const field *surface = b->layers[layer].surface;
    if (surface == NULL || (layer > 0 && surface == b->layers[layer - 1].surface)) continue;
    for (int i = 1; i < 4; i++) {
      for (int j = 0; j < i; j++) {
        const double *p = cell->position[i], *q = cell->position[j];
        if (p[2] != cell->column[i][layer].top || q[2] != cell->column[j][layer].top) continue;
        const double between = surface_height(surface, (p[0] + q[0]) / 2, (p[1] + q[1]) / 2);
        sag = fmax(sag, fabs(between - (p[2] + q[2]) / 2));
      }
    }
  }
  return sag;
}

/* What is known of the cell that is being sized. */
typedef struct subject {
  placed_cell inside; /* With its corners moved into the user's box, and in just one sheet. */
  bool in_padding;
  speeds speeds; /* Zeros until they are read. */
} subject;

/* A table's planes have taken care of its changes. */
static double size_for_detail(const layered_box *b, const subject *c, double frequency) {
  const double wavelength = c->speeds.least / frequency;
  const double change = c->speeds.most - c->speeds.least;
  const double across = fmin(M_SQRT2 * c->inside.size, change / c->speeds.slope);
  const double spread = b->layers[c->inside.layer].levels.is_table ? 0 : change / c->speeds.least * across;
  return fineness_for_detail(c->inside.size, wavelength, spread, sag_of_edges(b, &c->inside));
}

static double size_in(const strata *s, subject *c, fineness cells) {
  if (cells.frequency > 0 && c->speeds.least == 0) c->speeds = read_speeds(s, &c->inside);
  const double size = fineness_size(s->box, cells, c->speeds.least);
  const bool minds_detail = cells.frequency > 0 && !c->in_padding && box_has_bcc_cells(s->box);
  return minds_detail ? fmin(size, size_for_detail(s->box, c, cells.frequency)) : size;
}

/* From a region of cells of this size to a box: not above 0 if they meet. */
static double distance(const box_region *r, double size, const bounds *to) {
  double sum = 0;
  for (int axis = 0; axis < 3; axis++) {
    const double margin = fmin(OVERLAP * size, (r->core.high[axis] - r->core.low[axis]) / 2);
    const double gap = fmax(r->core.low[axis] - to->high[axis], to->low[axis] - r->core.high[axis]) + margin;
    if (gap > 0) sum += gap * gap;
  }
  return sqrt(sum) - r->radius * (1 - 1e-9);
}

/* The cell's bounds and its centre, with z as the region counts it. */
static void seen_from(const box_region *r, const placed_cell *cell, bounds *all, bounds *center) {
  double sum[3] = {0};
  *all = *center = bounds_empty();
  for (int k = 0; k < 4; k++) {
    const double *p = cell->position[k];
    const double corner[3] = {p[0], p[1], r->datum == BOX_ANY_LAYER ? p[2] : p[2] - cell->column[k][r->datum].top};
    bounds_add(all, corner);
    for (int axis = 0; axis < 3; axis++) sum[axis] += corner[axis] / 4;
  }
  bounds_add(center, sum);
}

static bool must_be_cut(const lattice *l, const placed_cell *cell, const bounds *around) {
  const double distance = padding_distance(&l->padding, around, 2);
  for (int layer = cell->layer + 1; layer <= cell->last_layer; layer++)
    if (distance <= l->followed[layer]) return true;
  return false;
}

/* One that reaches into several sheets counts as in the lowest. */
static subject subject_of(const lattice *l, const placed_cell *cell, const bounds *around) {
  subject c = {.inside = *cell, .in_padding = padding_distance(&l->padding, around, 3) > 0};
  c.inside.layer = cell->last_layer;
  for (int k = 0; k < 4; k++) {
    double *position = c.inside.position[k];
    if (cell->layer < cell->last_layer) position[2] = fmin(position[2], cell->column[k][cell->last_layer].sheet_top);
    padding_clamp(&l->padding, position);
  }
  return c;
}

/* The distance is from the box to the cell's centre, less a quarter of its edge. `inside` is the size in the box. */
static double depth_in_padding(const sizing *s, const placed_cell *cell, double inside, bool is_fluid) {
  const padding *around = &s->lattice->padding;
  double center[3] = {0};
  for (int i = 0; i < 4 * 3; i++) center[i % 3] += cell->position[i / 3][i % 3] / 4;
  const double distance = padding_distance_to(around, center) - M_SQRT2 * cell->size / 4;
  if (distance <= 0) return 0;
  const double wavelength = fineness_wavelength(s->strata->box, (fineness){.size = inside}, 0);
  return fmax(0, distance - FINE_MARGIN * padding_margin(around, wavelength, is_fluid));
}

/* Keeps the regions that may matter to the cell's halves in `kept`. */
static double allow_inside(sizing *s, subject *c, int generation, bool keeps_all) {
  const layered_box *b = s->strata->box;
  const box_layer *layer = &b->layers[c->inside.layer];
  const int *near = s->near + (ptrdiff_t)generation * b->region_count;
  int *kept = s->near + (ptrdiff_t)(generation + 1) * b->region_count;
  int count = 0;
  double wanted = size_in(s->strata, c, layer->cells);
  for (int i = 0; i < s->near_count[generation]; i++) {
    const box_region *r = &b->regions[near[i]];
    bool matters = keeps_all;
    if (box_region_holds_in(r, layer)) {
      bounds all, center;
      seen_from(r, &c->inside, &all, &center);
      const double inside = size_in(s->strata, c, r->cells);
      const double gap = distance(r, inside, &all);
      matters |= r->grading * gap < c->inside.size;
      wanted = fmin(wanted, gap <= 0 ? inside : inside + r->grading * distance(r, 0, &center));
    }
    if (matters) kept[count++] = near[i];
  }
  s->near_count[generation + 1] = count;
  return wanted;
}

static void keep_all_regions(sizing *s, int generation) {
  const int count = s->strata->box->region_count;
  const int *near = s->near + (ptrdiff_t)generation * count;
  s->near_count[generation + 1] = s->near_count[generation];
  memcpy(s->near + (ptrdiff_t)(generation + 1) * count, near, (size_t)s->near_count[generation] * sizeof *near);
}

double sizing_allow(sizing *s, const placed_cell *cell, int generation) {
  const layered_box *b = s->strata->box;
  const bool is_placed = cell->last_layer < b->layer_count;
  bounds around = bounds_empty();
  for (int k = 0; k < 4 && is_placed; k++) bounds_add(&around, cell->position[k]);
  if (!is_placed || must_be_cut(s->lattice, cell, &around)) {
    keep_all_regions(s, generation);
    return 0;
  }
  subject c = subject_of(s->lattice, cell, &around);
  const double inside = allow_inside(s, &c, generation, cell->layer < cell->last_layer);
  const box_layer *layer = &b->layers[cell->last_layer];
  const double growth = fineness_growth(b, layer->cells) / padding_stretch(&s->lattice->padding, layer->is_fluid);
  return inside + growth * depth_in_padding(s, cell, inside, layer->is_fluid);
}
