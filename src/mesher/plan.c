#include "mesher/plan.h"

#include "base/numbers.h"
#include "mesher/bisection.h"
#include "mesher/bricks.h"
#include "mesher/fault.h"
#include "mesher/fineness.h"
#include "mesher/thin_sheets.h"

#include <math.h>

/* The padding is this many of the longest P wavelengths thick. */
static const double PADDING_WAVELENGTHS = 8;

/* Rock that is slower than this share of some below it traps waves. Their echo does not spread into the depth, and
 * grows with their path: on LOH.1 it is 2% after so many wavelengths. The padding of a longer one is stretched. */
static const double TRAPPING = 0.9, LONG_PATH = 14, STRETCH = 2;

/* A jump traps waves, which echo from where the cells stop following it. So it is followed for this many wavelengths of
 * the faster layers, in which the padding damps them, but for no more than this many of the cells that it forces. */
static const double FOLLOWED_WAVELENGTHS = 10;
static const double FOLLOWED_CELLS = 32;

/* Cells between flat planes lose no accuracy by being flat, and their step is set by their height alone. */
static const double FLAT_ASPECT = 1000;

/* A prism of the skin is at most this share of its longest edge high. The skin is at most so many edges thick, since
 * BCC cells do better in a thicker one. */
static const double TALLEST_PRISM = 0.7;
static const double THICKEST_SKIN = 2.5;

/* How many counts of cubes are tried on either side of the likeliest, or how many widths in each octave. */
enum { CANDIDATES = 64 };

double plan_cell_size(const layered_box *b, double width, double height, int generation) {
  static const double kuhn[3] = {1, 0.7937005259840998, 0.6299605249474366}; /* 2^(-k/3) */
  const double flatness = fmin(1, 2 * height / width); /* Kuhn's cells gain only if they are clearly flat. */
  const double bcc = generation % 3 == 0 ? sqrt(1 + flatness * flatness / 2) : M_SQRT1_2;
  return width * (box_has_bcc_cells(b) ? bcc : kuhn[generation % 3]) / (1 << generation / 3);
}

/* In cubes that are this share of their width high. */
static double generation_for(const layered_box *b, const plan *p, double flatness, double size) {
  if (!box_has_bcc_cells(b)) return fmax(0, ceil(3 * log2(p->width / size) - 1e-9));
  const double halvings = fmax(0, ceil(log2(plan_cell_size(b, p->width, p->width, 1) / size) - 1e-9));
  return 3 * halvings + (plan_cell_size(b, p->width, flatness * p->width, 0) * exp2(-halvings) > size);
}

static double length_of(const layered_box *b, int axis) { return axis == 0 ? b->x[1] - b->x[0] : b->y[1] - b->y[0]; }

double plan_extra_height(const strata *s, int layer) {
  const bounds all = demand_layer_bounds(s, layer);
  return fault_extra_height(&s->box->fault, all.low[2], all.high[2]);
}

/* Whether the padding leaves the layer's thickness free. */
static bool is_open(const layered_box *b, int layer) {
  return (layer == 0 && b->padded[BOX_TOP]) || (layer + 1 == b->layer_count && b->padded[BOX_BOTTOM]);
}

int plan_anchor(const layered_box *b) {
  int layer = 0;
  while (b->padded[BOX_TOP] && layer < b->layer_count && b->layers[layer].group == b->layers[0].group) layer++;
  return layer == b->layer_count && b->padded[BOX_BOTTOM] ? layer > 1 : layer;
}

trap plan_trap_under(const planner *n, int layer, double cell) {
  const layered_box *b = n->strata->box;
  if (layer + 1 == b->layer_count) return (trap){n->thickness, INFINITY};
  if (!n->strata->splits[layer + 1].is_jump || n->thickness == 0) return (trap){0, INFINITY};
  double wavelength = 0;
  for (int other = 0; other < b->layer_count; other++) wavelength = fmax(wavelength, n->demands[other].wavelength);
  const layer_demand *above = &n->demands[layer];
  const layer_demand *below = above + 1;
  const double speed = sqrt(above->wavelength / above->period * below->wavelength / below->period);
  return (trap){fmin(fmin(n->thickness, n->stretch * FOLLOWED_WAVELENGTHS * wavelength), FOLLOWED_CELLS * cell),
                b->duration > 0 ? speed * b->duration / 2 : INFINITY};
}

static double columns_in_padding(const planner *n, const plan *p, int layer, double unit) {
  const layered_box *b = n->strata->box;
  const trap waves = plan_trap_under(n, layer, unit * p->width);
  const double cubes = fmin(waves.needed, waves.reached) / p->width;
  return (p->cubes[0] + padded_ends(b, 0) * cubes) * (p->cubes[1] + padded_ends(b, 1) * cubes) -
         p->cubes[0] * p->cubes[1];
}

/* Halving a cell in three generations makes eight, with half the time step. */
static double work_growth(double generation) { return exp2(generation * 4 / 3); }

/* Of a cube whose height is squeezed by a factor. A step is in proportion to the inradius. */
static double cube_work(const plan *p, double squeeze) { return 1 / p->edge[0] + 1 / p->edge[1] + squeeze / p->width; }

/* The work that a layer's own cells would do in upright cubes. */
static double load_of(const layered_box *b, const layer_demand *d, const plan *p, double flatness) {
  double load = 0;
  for (int bin = 0; bin < DEMAND_BINS; bin++)
    if (d->volume[bin] > 0) load += d->volume[bin] * work_growth(generation_for(b, p, flatness, d->size[bin]));
  return load / (p->edge[0] * p->edge[1] * p->width);
}

/* Chooses the plane of the layer's floor, among those of whole cubes, of their halves and so on. A coarse plane adds
 * height, which squeezes the layer's own load of work. A fine one forces small cells on both of its sides. */
static void plan_layer(const planner *n, int layer, plan *p) {
  const strata *s = n->strata;
  const layered_box *b = s->box;
  const layer_demand *d = &n->demands[layer];
  const bool is_last = layer + 1 == b->layer_count;
  const bool must_be_whole = is_last && b->sides[BOX_TOP] == BOUNDARY_PERIODIC;
  const double extra = plan_extra_height(s, layer);
  const double thickest = (s->extents[layer].thickest + extra) / p->width;
  const double mean = (s->extents[layer].mean_thickness + extra) / p->width;
  const double columns = p->cubes[0] * p->cubes[1];
  const double own_size = is_last ? d->coarsest : fmin(d->coarsest, d[1].coarsest);
  const double own_growth = work_growth(generation_for(b, p, 1, own_size));
  const double aspect = b->max_aspect == 0 && s->is_flat && box_is_padded(b) ? FLAT_ASPECT : box_max_aspect(b);
  double best = INFINITY, cells = 0;
  if (is_open(b, layer)) {
    p->planes[layer + 1] = p->planes[layer];
    p->work += load_of(b, d, p, 1) * cube_work(p, 1);
    return;
  }
  p->planes[layer + 1] = INFINITY;
  for (int halvings = 0; halvings < (must_be_whole ? 1 : LATTICE_BITS); halvings++) {
    const double unit = exp2(-halvings);
    const double plane = unit * bricks_in(p->planes[layer] + thickest / MOST_STRETCH, unit);
    const double height = plane - p->planes[layer];
    const double squeeze = height / mean;
    if (height <= 0 || (height > aspect * thickest && !must_be_whole)) continue;
    const double growth = work_growth(3 * halvings);
    const double slab = unit + fmin(unit, height);
    const double forced =
        fmax(0, growth - own_growth) * columns * slab + growth * columns_in_padding(n, p, layer, unit) * slab;
    if (forced * cube_work(p, squeeze) >= best) continue;
    const double work = (load_of(b, d, p, thickest / height) * squeeze + forced) * cube_work(p, squeeze);
    if (work >= best) continue;
    best = work;
    cells = CELLS_PER_BRICK * columns / (unit * unit);
    p->planes[layer + 1] = plane;
  }
  p->work += best;
  p->cells += cells;
}

static double power_of_two_below(double x) { return exp2(floor(log2(fmax(1, x)))); }

static double prism_height(const planner *n, const skin *s, int sheet) {
  return n->strata->extents[sheet].thickest / (s->first_level[sheet + 1] - s->first_level[sheet]);
}

/* How often the triangles under the skin must be halved, for its cells and for those below. */
static int halvings_under_skin(const planner *n, const plan *p) {
  const double generation = generation_for(n->strata->box, p, 1, n->demands[p->skin.sheets].coarsest);
  double square = INFINITY; /* Of the longest side that a triangle may have. */
  for (int sheet = 0; sheet < p->skin.sheets; sheet++)
    square =
        fmin(square, 2 * pow(MOST_STRETCH * n->demands[sheet].coarsest, 2) - pow(prism_height(n, &p->skin, sheet), 2));
  const double needed = square > 0 ? ceil(log2(2 * p->width * p->width / square)) : LATTICE_BITS;
  return (int)fmax(needed, 2 * floor(generation / 3) + fmod(generation, 3));
}

/* Two prisms count as a cube. The triangles force small cells below, as a fine plane does. */
static void plan_skin(const planner *n, plan *p) {
  const int halvings = halvings_under_skin(n, p);
  const int cubes_halved = halvings / 2;
  const double columns = p->cubes[0] * p->cubes[1];
  const double squares = columns * exp2(halvings);
  for (int sheet = 0; sheet < p->skin.sheets; sheet++) {
    const double each = (1 / p->edge[0] + 1 / p->edge[1]) * exp2(halvings / 2.0) + 1 / prism_height(n, &p->skin, sheet);
    p->work += squares * (p->skin.first_level[sheet + 1] - p->skin.first_level[sheet]) * each;
    p->planes[sheet + 1] = 0;
  }
  const double growth = work_growth(3 * cubes_halved + 2 * (halvings % 2));
  const double own_growth = work_growth(generation_for(n->strata->box, p, 1, n->demands[p->skin.sheets].coarsest));
  p->work += fmax(0, growth - own_growth) * columns * exp2(-cubes_halved) * cube_work(p, 1);
  p->cells = CELLS_PER_BRICK * squares * p->skin.levels;
}

static void plan_layers(const planner *n, plan *p) {
  p->cells = p->work = 0;
  if (p->skin.sheets > 0) plan_skin(n, p);
  for (int layer = p->skin.sheets; layer < n->strata->box->layer_count && isfinite(p->work); layer++)
    plan_layer(n, layer, p);
}

static double column_at_ground(const planner *n, const plan *p) {
  const layered_box *b = n->strata->box;
  const int ground = n->strata->ground;
  if (ground < p->skin.sheets) return ldexp(1, -(halvings_under_skin(n, p) / 2));
  double column = 1;
  for (int layer = max_int(0, ground - 1); layer <= ground; layer++)
    column = fmin(column, exp2(-floor(generation_for(b, p, 1, n->demands[layer].widest) / 3)));
  while (!is_open(b, ground) && column > p->planes[ground + 1] - p->planes[ground]) column /= 2;
  return column;
}

static double narrowing_of(double columns) { return columns > 1 ? NARROWING : 0; }

/* An axis with no padding must have a whole number of joined cubes, which may cost it up to a quarter more. */
static void make_plan(const planner *n, double width, const skin *top, plan *p) {
  const layered_box *b = n->strata->box;
  *p = (plan){.width = width, .joined = power_of_two_below(n->thickness / width), .planes = p->planes, .skin = *top};
  for (int axis = 0; axis < 2; axis++)
    if (padded_ends(b, axis) == 0)
      p->joined = fmin(p->joined, power_of_two_below(fault_free_length(b, axis) / width / 4));
  for (int axis = 0; axis < 2; axis++) {
    const double length = length_of(b, axis);
    p->cubes[axis] = padded_ends(b, axis) > 0 ? length / width : p->joined * bricks_in(length, p->joined * width);
    p->edge[axis] = length / p->cubes[axis];
  }
  plan_layers(n, p);
  if (padded_ends(b, 0) + padded_ends(b, 1) == 0 || box_has_fault(b) || !isfinite(p->work)) return;
  p->column = column_at_ground(n, p);
  for (int axis = 0; axis < 2; axis++) {
    if (padded_ends(b, axis) == 0) continue;
    const double length = p->cubes[axis] / p->column;
    const double columns = ceil(length + narrowing_of(length) - 1e-9);
    p->cubes[axis] = columns * p->column;
    p->edge[axis] = length_of(b, axis) / (p->column * (columns - narrowing_of(columns)));
  }
  plan_layers(n, p);
}

/* The size whose cells would do the most work. */
static double costliest_size(const planner *n) {
  double size = 0, most = -1;
  for (const layer_demand *d = n->demands; d < n->demands + n->strata->box->layer_count; d++) {
    for (int bin = 0; bin < DEMAND_BINS; bin++) {
      if (d->volume[bin] == 0 || d->volume[bin] / pow(d->size[bin], 4) <= most) continue;
      size = d->size[bin];
      most = d->volume[bin] / pow(size, 4);
    }
  }
  return size;
}

/* Halving must lead to the fault's size. Cubes that must fit between a wall and the fault are no wider than half of
 * that room. */
static void list_widths_for_fault(const layered_box *b, double widest, double *widths) {
  enum { OCTAVES = 8 };
  for (int axis = 0; axis < 2; axis++)
    if (padded_ends(b, axis) == 0) widest = fmin(widest, fault_free_length(b, axis) / 2);
  const double first = b->fault.size * power_of_two_below(widest / b->fault.size);
  for (int i = 0; i <= 2 * CANDIDATES; i++) widths[i] = ldexp(first, -min_int(i, OCTAVES));
}

/* Lists 2 CANDIDATES + 1 widths. With no padding beside the box they divide its longer side. With it they span two
 * octaves, and one in each puts the costliest cells just at generation 1. */
static void list_widths(const planner *n, double *widths) {
  const layered_box *b = n->strata->box;
  const double longer = fmax(length_of(b, 0), length_of(b, 1));
  double coarsest = 0, widest = INFINITY;
  for (int layer = 0; layer < b->layer_count; layer++) coarsest = fmax(coarsest, n->demands[layer].coarsest);
  for (int axis = 0; axis < 2; axis++)
    if (padded_ends(b, axis) == 0) widest = fmin(widest, box_max_aspect(b) * length_of(b, axis));
  if (box_has_fault(b)) {
    list_widths_for_fault(b, fmin(widest, 4 * M_SQRT2 * coarsest), widths);
    return;
  }
  if (padded_ends(b, 0) + padded_ends(b, 1) > 0) {
    const double fitting = M_SQRT2 * costliest_size(n);
    const double first = fmin(widest, fitting * power_of_two_below(4 * M_SQRT2 * coarsest / fitting));
    for (int i = 0; i <= 2 * CANDIDATES; i++) widths[i] = first * exp2(-(double)i / CANDIDATES);
    return;
  }
  const double likeliest = bricks_in(longer, box_has_bcc_cells(b) ? M_SQRT2 * coarsest : coarsest);
  const double fewest = fmax(bricks_in(longer, widest), fmax(ceil(likeliest / 2), likeliest - CANDIDATES));
  for (int more = 0; more <= 2 * CANDIDATES; more++) widths[more] = longer / (fewest + more);
}

/* Adds the next sheet to a skin, unless it cannot have that. */
static bool thicken(const planner *n, skin *top) {
  const strata *s = n->strata;
  const layered_box *b = s->box;
  const int sheet = top->sheets;
  const bool is_open_around = padded_ends(b, 0) + padded_ends(b, 1) > 0;
  if (!is_open_around || !boundary_is_free(b->sides[BOX_TOP]) || box_has_fault(b) || sheet + 1 == b->layer_count)
    return false;
  double edges = 0;
  for (int above = 0; above <= sheet; above++)
    edges += s->extents[above].thickest / (M_SQRT2 * n->demands[above].coarsest);
  const double prisms = ceil(s->extents[sheet].thickest / (TALLEST_PRISM * M_SQRT2 * n->demands[sheet].finest));
  if (edges > THICKEST_SKIN || top->levels + prisms > MAX_SKIN_LEVELS || !thin_sheets_are_even(s)) return false;
  top->levels += (int)prisms;
  top->first_level[++top->sheets] = top->levels;
  return true;
}

void plan_choose(const planner *n, plan *p) {
  double widths[2 * CANDIDATES + 1], best_work = INFINITY;
  list_widths(n, widths);
  int best = 0;
  skin top = {0}, best_skin = {0};
  do {
    for (int i = 0; i <= 2 * CANDIDATES; i++) {
      make_plan(n, widths[i], &top, p);
      if (p->work >= best_work * (1 - 1e-9)) continue;
      best_work = p->work;
      best = i;
      best_skin = top;
    }
  } while (thicken(n, &top));
  make_plan(n, widths[best], &best_skin, p);
}

static double stretch_of(const strata *s, const layer_demand *demands) {
  const layered_box *b = s->box;
  double slowest = INFINITY, path = 0;
  for (int layer = s->ground; layer < b->layer_count && box_is_padded(b); layer++) {
    if (b->layers[layer].is_fluid) continue;
    const double top = s->extents[layer].mean;
    const double floor = s->extents[layer + 1].mean;
    const double inset = 1e-3 * (top - floor);
    const double above = strata_material(s, layer, top - inset).slowest;
    const double below = strata_material(s, layer, floor + inset).slowest;
    slowest = fmin(slowest, above);
    if (slowest < TRAPPING * fmax(above, below))
      path = fmax(path, fineness_path(b, 1 / demands[layer].period, slowest));
  }
  return path > LONG_PATH ? STRETCH : 1;
}

/* Sources of a lower band than the cells' have longer waves. No wave may come back within twice the run, which leaves
 * room to extend it. */
planner planner_of(const strata *s, const layer_demand *demands) {
  const layered_box *b = s->box;
  planner n = {s, demands, 0, INFINITY, stretch_of(s, demands)};
  for (const layer_demand *d = demands; d < demands + b->layer_count; d++) {
    const double stretch = b->layers[d - demands].is_fluid ? 1 : n.stretch;
    const double time = stretch * PADDING_WAVELENGTHS * fmax(d->period, b->band > 0 ? 1 / b->band : 0);
    const bool is_cut_short = b->duration > 0 && b->duration < time;
    n.thickness = fmax(n.thickness, d->fastest * (is_cut_short ? b->duration : time));
    if (is_cut_short) n.lasts = 2 * b->duration;
  }
  return n;
}
