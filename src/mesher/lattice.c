#include "mesher/lattice.h"

#include "base/alloc.h"
#include "mesher/fault_lattice.h"
#include "mesher/plan.h"

#include <math.h>
#include <stdlib.h>

/* The padding need not be thicker than this many of the largest cells that it can have. */
static const double PADDING_CELLS = 16;

static status refuse_thin(const strata *s, error *err) {
  int thinnest = 0;
  for (int layer = 1; layer < s->box->layer_count; layer++)
    if (s->extents[layer].thickest < s->extents[thinnest].thickest) thinnest = layer;
  return fail(err, BAD_INPUT,
              "the box is too thin somewhere for its length: its thinnest layer, number %d, is %.4g m thick; thicken "
              "it, use a smaller box, or raise max_aspect",
              s->splits[thinnest].layer + 1, s->extents[thinnest].thickest);
}

/* The largest power of 2 that a plane is a multiple of, up to `most`. */
static double unit_of(double plane, double most) {
  while (fmod(plane, most) != 0) most /= 2;
  return most;
}

static double rounded_up(double cubes, double unit) { return unit * ceil(cubes / unit); }

/* Gives the open layers their planes, and the mesh its top and bottom. Their cubes are upright where they are thickest.
 */
static void pad_up_and_down(const strata *s, double thickness, plan *p, lattice *out) {
  const layered_box *b = s->box;
  const int last = b->layer_count;
  const int anchor = plan_anchor(b);
  out->bottom = b->bottom;
  if (b->padded[BOX_TOP]) {
    const double extra = plan_extra_height(s, 0);
    const double height = (s->extents[0].thickest + extra + thickness) / p->width;
    const double shift = rounded_up(p->planes[anchor] + height, p->joined) - p->planes[anchor];
    for (int layer = 1; layer <= last; layer++) p->planes[layer] += shift;
    out->top = b->layers[0].top - s->extents[0].thickest + shift * p->width - extra;
  }
  if (b->padded[BOX_BOTTOM]) {
    const bool is_laid = last == 1 && b->padded[BOX_TOP];
    const double inside = is_laid ? 0 : s->extents[last - 1].thickest + plan_extra_height(s, last - 1);
    const double before = p->planes[last];
    p->planes[last] = rounded_up(before + (inside + thickness) / p->width, p->joined);
    out->bottom = b->bottom + inside - (p->planes[last] - before) * p->width;
  }
}

static double cubes_along(const layered_box *b, int axis, double thickness, const plan *p) {
  return rounded_up(p->cubes[axis] + padded_ends(b, axis) * ceil(thickness / p->width), p->joined);
}

/* Leaves out one that is where the last is. */
static void add_knot(lattice_axis *a, double point, double at) {
  if (a->count > 0 && a->point[a->count - 1] == point) return;
  a->point[a->count] = point;
  a->at[a->count++] = at;
}

/* For `cubes` in all, each of so many `points`. */
static void lay_axis(const layered_box *b, int axis, const plan *p, double cubes, double points, lattice_axis *a) {
  const double *span = box_span(b, axis);
  const double outside = cubes - p->cubes[axis];
  const double before = padded_ends(b, axis) == 2 ? floor(outside / 2) : b->padded[2 * axis] * outside;
  add_knot(a, 0, span[0] - before * p->width);
  add_knot(a, before * points, span[0]);
  if (padded_ends(b, axis) > 0 && p->cubes[axis] > p->column)
    add_knot(a, (before + p->column) * points, span[0] + (1 - NARROWING) * p->column * p->edge[axis]);
  add_knot(a, (before + p->cubes[axis]) * points, span[1]);
  add_knot(a, cubes * points, span[1] + (outside - before) * p->width);
}

static padding padding_of(const planner *n, double thickness) {
  const layered_box *b = n->strata->box;
  const double ends[BOX_SIDES] = {b->x[0], b->x[1], b->y[0], b->y[1], b->bottom, n->strata->extents[0].highest};
  if (thickness == 0) return (padding){0};
  padding out = {
      .thickness = thickness, .period = INFINITY, .clearance = INFINITY, .lasts = n->lasts, .stretch = n->stretch};
  const bounds *sources = &b->sources;
  for (int axis = 0; axis < 3 && sources->low[0] <= sources->high[0]; axis++) {
    const double low = ends[2 * axis];
    const double high = ends[2 * axis + 1];
    out.path = hypot(out.path, fmax(high - sources->low[axis], sources->high[axis] - low));
    if (b->padded[2 * axis]) out.clearance = fmin(out.clearance, (sources->low[axis] - low) / 2);
    if (b->padded[2 * axis + 1]) out.clearance = fmin(out.clearance, (high - sources->high[axis]) / 2);
  }
  for (int layer = 0; layer < b->layer_count; layer++) out.period = fmin(out.period, n->demands[layer].period);
  for (int axis = 0; axis < 3; axis++) {
    out.box.low[axis] = b->padded[2 * axis] ? ends[2 * axis] : -INFINITY;
    out.box.high[axis] = b->padded[2 * axis + 1] ? ends[2 * axis + 1] : INFINITY;
  }
  out.bottom = out.box.low[2];
  return out;
}

static void follow_planes(const planner *n, const plan *p, lattice *out) {
  const layered_box *b = n->strata->box;
  for (int layer = 1; layer <= b->layer_count && padding_exists(&out->padding); layer++) {
    const trap waves = plan_trap_under(n, layer - 1, unit_of(p->planes[layer], p->joined) * p->width);
    out->followed[layer] = fmin(waves.needed, waves.reached);
    if (waves.reached < waves.needed && layer != plan_anchor(b)) out->padding.lasts = b->duration;
  }
}

/* Joins the cubes, and gives them as many points of the lattice as fit. */
static status adopt(const planner *n, plan *p, lattice *out, error *err) {
  const strata *s = n->strata;
  const layered_box *b = s->box;
  if (!isfinite(p->work)) return refuse_thin(s, err);
  const double largest = b->padded[BOX_BOTTOM] ? p->joined : unit_of(p->planes[b->layer_count], p->joined);
  if (b->sides[BOX_TOP] == BOUNDARY_PERIODIC) p->joined = largest;
  const double thickness = fmin(n->thickness, PADDING_CELLS * fmax(largest, 1) * p->width);
  out->padding = padding_of(n, thickness);
  pad_up_and_down(s, thickness, p, out);
  double cubes[3] = {0, 0, ceil(p->planes[b->layer_count] / p->joined)};
  if (box_has_fault(b)) TRY(fault_lay_axes(s, p, thickness, out, err));
  for (int axis = 0; axis < 2; axis++) {
    const lattice_axis *a = &out->axes[axis];
    cubes[axis] = (box_has_fault(b) ? a->point[a->count - 1] : cubes_along(b, axis, thickness, p)) / p->joined;
  }
  const double cube = exp2(floor(log2((LATTICE_LIMIT - p->skin.levels) / fmax(fmax(cubes[0], cubes[1]), cubes[2]))));
  if (cube < 1 || (p->column > 0 && cube / p->joined * p->column < 1)) return refuse_thin(s, err);
  if (box_has_fault(b) && !fault_fix_points(out, cube / p->joined))
    return fail(err, BAD_INPUT,
                "cells at the fault would be a millionth of the mesh; use a larger size, or a smaller box");
  for (int axis = 0; axis < 2 && !box_has_fault(b); axis++)
    lay_axis(b, axis, p, cubes[axis] * p->joined, cube / p->joined, &out->axes[axis]);
  out->skin = p->skin;
  out->width = p->joined * p->width;
  out->bisection.cube = (int32_t)cube;
  for (int axis = 0; axis < 3; axis++) {
    out->bisection.cubes[axis] = (int32_t)cubes[axis];
    out->bisection.periodic[axis] = b->sides[2 * (ptrdiff_t)axis] == BOUNDARY_PERIODIC;
  }
  for (int layer = 0; layer <= b->layer_count; layer++) {
    const double plane = p->planes[layer] / p->joined * cube;
    out->planes[layer] = (int32_t)plane;
    if (out->planes[layer] != plane) return refuse_thin(s, err);
  }
  follow_planes(n, p, out);
  return demand_check_cells(b, p->cells, err);
}

status lattice_plan(const strata *s, lattice *out, error *err) {
  const int count = s->box->layer_count;
  *out = (lattice){.layer_count = count,
                   .planes = alloc_array(count + 1, sizeof *out->planes),
                   .followed = alloc_array(count + 1, sizeof *out->followed)};
  layer_demand *demands = alloc_array(count, sizeof *demands);
  plan p = {.planes = alloc_array(count + 1, sizeof *p.planes)};
  status st = out->planes && out->followed && demands && p.planes ? demand_estimate(s, demands, &out->least_cells, err)
                                                                  : fail_memory(err);
  if (st == OK) {
    const planner n = planner_of(s, demands);
    plan_choose(&n, &p);
    st = adopt(&n, &p, out, err);
  }
  free(demands);
  free(p.planes);
  return st;
}

void lattice_free(lattice *l) {
  point_table_free(&l->bisection.cuts);
  free(l->planes);
  free(l->followed);
  *l = (lattice){0};
}
