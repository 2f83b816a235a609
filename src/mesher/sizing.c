#include "mesher/sizing.h"

#include "base/alloc.h"
#include "mesh/resolution.h"

#include <math.h>
#include <stdlib.h>

/* Cells that reach into a region by less than this share of its size stay outside. Otherwise a region whose side is a
 * plane of the lattice would get another layer of cells. */
static const double OVERLAP = 0.1;

/* Speeds are sampled this share of the way from a corner to the centre, to stay off jumps that lie on a top. */
static const double INSET = 0.1;

status sizing_create(const strata *s, sizing *out, error *err) {
  const int count = s->box->region_count;
  *out = (sizing){.strata = s, .near_count = {count}};
  out->near = alloc_array((int64_t)(MAX_GENERATIONS + 1) * count, sizeof *out->near);
  if (!out->near) return fail_memory(err);
  for (int i = 0; i < count; i++) out->near[i] = i;
  return OK;
}

void sizing_free(sizing *s) {
  free(s->near);
  *s = (sizing){0};
}

double fineness_size(const layered_box *b, fineness cells, double speed) {
  const double size = cells.size > 0 ? cells.size : INFINITY;
  if (cells.frequency == 0) return size;
  return fmin(size, speed / (cells.frequency * resolution_cells_per_wavelength(b->order)));
}

static double slowest_speed(const strata *s, const placed_cell *cell) {
  const layered_box *b = s->box;
  double slowest = INFINITY;
  for (int sample = 0; sample <= 4; sample++) { /* Near each corner, and at the centre. */
    double position[3] = {0}, ground = 0;
    for (int k = 0; k < 4; k++) {
      const double weight = sample == 4 ? 0.25 : INSET / 4 + (k == sample) * (1 - INSET);
      for (int axis = 0; axis < 3; axis++) position[axis] += weight * cell->position[k][axis];
      ground += weight * cell->column[k][s->ground].top;
    }
    slowest = fmin(slowest, b->speed(b->medium, b->layers[cell->layer].group, position, ground - position[2]));
  }
  return slowest;
}

/* `speed` is 0 until a demand has needed it. */
static double size_in(const strata *s, const placed_cell *cell, fineness cells, double *speed) {
  if (cells.frequency > 0 && *speed == 0) *speed = slowest_speed(s, cell);
  return fineness_size(s->box, cells, *speed);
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

bool sizing_is_too_large(sizing *s, const placed_cell *cell, int generation, double size) {
  const layered_box *b = s->strata->box;
  const int *near = s->near + (ptrdiff_t)generation * b->region_count;
  int *kept = s->near + (ptrdiff_t)(generation + 1) * b->region_count, count = 0;
  double speed = 0, wanted = 0;
  if (cell->layer != BOX_ANY_LAYER) wanted = size_in(s->strata, cell, b->layers[cell->layer].cells, &speed);
  for (int i = 0; i < s->near_count[generation]; i++) {
    const box_region *r = &b->regions[near[i]];
    if (cell->layer == BOX_ANY_LAYER) {
      kept[count++] = near[i];
    } else if (box_region_holds_in(r, &b->layers[cell->layer])) {
      bounds all, center;
      seen_from(r, cell, &all, &center);
      const double inside = size_in(s->strata, cell, r->cells, &speed), gap = distance(r, inside, &all);
      if (r->grading * gap < size) kept[count++] = near[i];
      wanted = fmin(wanted, gap <= 0 ? inside : inside + r->grading * distance(r, 0, &center));
    }
  }
  s->near_count[generation + 1] = count;
  return size * (1 - 1e-9) > wanted;
}
