/* The count is the integral of 1 / size^3. Each layer is halved into blocks until they are a few cells wide, so that no
 * one sample of the size counts for much, and the work is a thousandth of the meshing. */
#include "mesher/census.h"

#include "base/vector.h"
#include "mesh/build.h"
#include "mesher/demand.h"

#include <math.h>

/* In a cube whose edge is a size. BCC cells that just fit are 4.24, Kuhn's are 6, and a layer may stretch either. */
static const double FEWEST_CELLS = 4;

static const double BLOCK_SIZES = 8; /* The longest edge of a block that is not halved. */
static const double ENOUGH = 10;     /* The count ends at this many times the memory. */

typedef struct census {
  const strata *strata;
  int layer;
  double cells, bytes, least_cell_bytes;
} census;

static double distance_from(const strata *s, const box_region *r, const double position[3]) {
  const double datum = r->datum != BOX_ANY_LAYER ? s->extents[r->datum].mean : 0;
  const double seen[3] = {position[0], position[1], position[2] - datum};
  double sum = 0;
  for (int axis = 0; axis < 3; axis++) {
    const double gap = fmax(r->core.low[axis] - seen[axis], seen[axis] - r->core.high[axis]);
    if (gap > 0) sum += gap * gap;
  }
  return sqrt(sum) - r->radius;
}

/* The size that is wanted at a point, and the smallest that a region wants within `reach` of it. */
typedef struct sizes {
  double here, near;
} sizes;

static sizes sizes_at(const census *c, const double position[3], double reach) {
  const layered_box *b = c->strata->box;
  const box_layer *layer = &b->layers[c->layer];
  const double own = demand_size_at(c->strata, c->layer, layer->cells, position);
  sizes found = {own, own};
  for (const box_region *r = b->regions; r < b->regions + b->region_count; r++) {
    const double distance = distance_from(c->strata, r, position);
    const double growth = r->grading * fmax(0, distance - reach);
    if (!box_region_holds_in(r, layer) || growth >= own) continue;
    const double inside = demand_size_at(c->strata, c->layer, r->cells, position);
    found.here = fmin(found.here, inside + r->grading * fmax(0, distance));
    found.near = fmin(found.near, inside + growth);
  }
  return found;
}

static void count_block(census *c, const bounds *block) {
  const strata *s = c->strata;
  const layered_box *b = s->box;
  if (c->bytes > ENOUGH * b->memory) return;
  double center[3], edge[3];
  int longest = 0;
  for (int axis = 0; axis < 3; axis++) {
    center[axis] = (block->low[axis] + block->high[axis]) / 2;
    edge[axis] = block->high[axis] - block->low[axis];
    if (edge[axis] > edge[longest]) longest = axis;
  }
  const sizes wanted = sizes_at(c, center, vector_length(edge) / 2);
  const double top[3] = {center[0], center[1], block->high[2]}; /* Where waves are often far slower. */
  const double smallest = fmin(wanted.near, demand_size_at(s, c->layer, b->layers[c->layer].cells, top));
  if (edge[longest] > BLOCK_SIZES * smallest) {
    bounds lower = *block, upper = *block;
    lower.high[longest] = upper.low[longest] = center[longest];
    count_block(c, &lower);
    count_block(c, &upper);
    return;
  }
  const double cells = FEWEST_CELLS * edge[0] * edge[1] * edge[2] / pow(wanted.here, 3);
  const double depth = s->extents[s->ground].mean - center[2];
  const double each = b->cell_bytes(b->medium, b->layers[c->layer].group, center, depth);
  c->cells += cells;
  c->bytes += cells * each;
  c->least_cell_bytes = fmin(c->least_cell_bytes, each);
}

status census_check(const strata *s, double *least_cell_bytes, error *err) {
  *least_cell_bytes = 0;
  if (s->box->memory == 0) return OK;
  census c = {.strata = s, .least_cell_bytes = INFINITY};
  for (; c.layer < s->box->layer_count; c.layer++) {
    const bounds all = demand_layer_bounds(s, c.layer);
    count_block(&c, &all);
  }
  *least_cell_bytes = c.least_cell_bytes;
  return census_check_count(s->box, c.cells, c.bytes, err);
}

status census_check_count(const layered_box *b, double cells, double bytes, error *err) {
  return mesh_check_run(cells, bytes, b->memory, "larger sizes or a lower frequency (lengths are in metres)", err);
}
