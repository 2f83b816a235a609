#include "mesher/lattice.h"

#include "base/alloc.h"
#include "mesher/bricks.h"
#include "mesher/demand.h"

#include <math.h>
#include <stdlib.h>

/* A layer may be this much thicker than its cubes, so that gentle terrain does not cost another plane. */
static const double MOST_STRETCH = 1.05;

/* How many counts of cubes are tried on either side of the likeliest. */
enum { CANDIDATES = 64 };

typedef struct plan {
  double cubes[2], edge[2]; /* Along x and y. */
  double width;
  double *planes; /* In cubes. */
  double cells;   /* At least so many, for the planes alone. */
  double work;    /* In cells over their time step, in no particular unit. */
} plan;

double lattice_cell_size(double width, int generation) {
  static const double shrink[3] = {1, 0.7937005259840998, 0.6299605249474366}; /* 2^(-k/3) */
  return width * shrink[generation % 3] / (1 << generation / 3);
}

static double generation_for(const plan *p, double size) { return fmax(0, ceil(3 * log2(p->width / size) - 1e-9)); }

/* Halving a cell in three generations makes eight, with half the time step. */
static double work_growth(double generation) { return exp2(generation * 4 / 3); }

/* Of a cube whose height is squeezed by a factor. A step is in proportion to the inradius. */
static double cube_work(const plan *p, double squeeze) { return 1 / p->edge[0] + 1 / p->edge[1] + squeeze / p->width; }

/* Chooses the plane of the layer's floor, among those of whole cubes, of their halves and so on. A coarse plane adds
 * height, which squeezes the layer's own `load` of work. A fine one forces small cells on both of its sides. */
static void plan_layer(const strata *s, const layer_demand *demands, int layer, plan *p) {
  const layered_box *b = s->box;
  const layer_demand *d = &demands[layer];
  const bool is_last = layer + 1 == b->layer_count, must_be_whole = is_last && b->sides[BOX_TOP] == BOUNDARY_PERIODIC;
  const double thickest = s->extents[layer].thickest / p->width, mean = s->extents[layer].mean_thickness / p->width;
  const double columns = p->cubes[0] * p->cubes[1];
  const double own_growth = work_growth(generation_for(p, is_last ? d->coarsest : fmin(d->coarsest, d[1].coarsest)));
  double load = 0, best = INFINITY, cells = 0;
  for (int bin = 0; bin < DEMAND_BINS; bin++)
    if (d->volume[bin] > 0) load += d->volume[bin] * work_growth(generation_for(p, d->size[bin]));
  load /= p->edge[0] * p->edge[1] * p->width;

  p->planes[layer + 1] = INFINITY;
  for (int halvings = 0; halvings < (must_be_whole ? 1 : LATTICE_BITS); halvings++) {
    const double unit = exp2(-halvings), plane = unit * bricks_in(p->planes[layer] + thickest / MOST_STRETCH, unit);
    const double height = plane - p->planes[layer], squeeze = height / mean;
    if (height <= 0 || (height > box_max_aspect(b) * thickest && !must_be_whole)) continue;
    const double forced = fmax(0, work_growth(3 * halvings) - own_growth) * columns * (unit + fmin(unit, height));
    const double work = (load * squeeze + forced) * cube_work(p, squeeze);
    if (work >= best) continue;
    best = work;
    cells = CELLS_PER_BRICK * columns / (unit * unit);
    p->planes[layer + 1] = plane;
  }
  p->work += best;
  p->cells += cells;
}

/* With this many cubes along the longer side of the map. */
static void make_plan(const strata *s, const layer_demand *demands, double count, plan *p) {
  const layered_box *b = s->box;
  const double length[2] = {b->x[1] - b->x[0], b->y[1] - b->y[0]};
  *p = (plan){.width = fmax(length[0], length[1]) / count, .planes = p->planes};
  for (int axis = 0; axis < 2; axis++) {
    p->cubes[axis] = bricks_in(length[axis], p->width);
    p->edge[axis] = length[axis] / p->cubes[axis];
  }
  for (int layer = 0; layer < b->layer_count && isfinite(p->work); layer++) plan_layer(s, demands, layer, p);
}

static void choose_plan(const strata *s, const layer_demand *demands, plan *p) {
  const layered_box *b = s->box;
  const double length[2] = {b->x[1] - b->x[0], b->y[1] - b->y[0]}, longer = fmax(length[0], length[1]);
  double coarsest = 0;
  for (int layer = 0; layer < b->layer_count; layer++) coarsest = fmax(coarsest, demands[layer].coarsest);
  const double likeliest = bricks_in(longer, coarsest);
  const double fewest = fmax(bricks_in(longer, box_max_aspect(b) * fmin(length[0], length[1])),
                             fmax(ceil(likeliest / 2), likeliest - CANDIDATES));
  double best_count = fewest, best_work = INFINITY;
  for (int more = 0; more <= 2 * CANDIDATES; more++) {
    make_plan(s, demands, fewest + more, p);
    if (p->work >= best_work * (1 - 1e-9)) continue;
    best_work = p->work;
    best_count = fewest + more;
  }
  make_plan(s, demands, best_count, p);
}

static status refuse_thin(const strata *s, error *err) {
  int thinnest = 0;
  for (int layer = 1; layer < s->box->layer_count; layer++)
    if (s->extents[layer].thickest < s->extents[thinnest].thickest) thinnest = layer;
  return fail(err, BAD_INPUT,
              "the box is too thin somewhere for its length: its thinnest layer, number %d, is %.4g m thick; thicken "
              "it, use a smaller box, or raise max_aspect",
              thinnest + 1, s->extents[thinnest].thickest);
}

/* Gives the cubes as many points of the lattice as fit. */
static status adopt(const strata *s, const plan *p, lattice *out, error *err) {
  const layered_box *b = s->box;
  if (!isfinite(p->work)) return refuse_thin(s, err);
  const double cubes[3] = {p->cubes[0], p->cubes[1], ceil(p->planes[b->layer_count])};
  const double cube = exp2(floor(log2(LATTICE_LIMIT / fmax(fmax(cubes[0], cubes[1]), cubes[2]))));
  if (cube < 1) return refuse_thin(s, err);
  out->width = p->width;
  out->grid.cube = (int32_t)cube;
  for (int axis = 0; axis < 3; axis++) {
    out->grid.cubes[axis] = (int32_t)cubes[axis];
    out->grid.periodic[axis] = b->sides[2 * (ptrdiff_t)axis] == BOUNDARY_PERIODIC;
  }
  for (int layer = 0; layer <= b->layer_count; layer++) {
    out->planes[layer] = (int32_t)(p->planes[layer] * cube);
    if (out->planes[layer] != p->planes[layer] * cube) return refuse_thin(s, err);
  }
  return demand_check_cells(p->cells, err);
}

status lattice_plan(const strata *s, lattice *out, error *err) {
  const int count = s->box->layer_count;
  *out = (lattice){.planes = alloc_array(count + 1, sizeof *out->planes)};
  layer_demand *demands = alloc_array(count, sizeof *demands);
  plan p = {.planes = alloc_array(count + 1, sizeof *p.planes)};
  status st = out->planes && demands && p.planes ? demand_estimate(s, demands, err) : fail_memory(err);
  if (st == OK) {
    choose_plan(s, demands, &p);
    st = adopt(s, &p, out, err);
  }
  free(demands);
  free(p.planes);
  return st;
}

void lattice_free(lattice *l) {
  point_table_free(&l->grid.cuts);
  free(l->planes);
  *l = (lattice){0};
}
