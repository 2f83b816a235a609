#include "mesher/fault_lattice.h"

#include "base/numbers.h"
#include "mesher/bricks.h"

#include <string.h>

/* A knot may make the cubes beside it this many times longer or shorter. Else it goes on a finer plane. */
static const double MOST_DISTORTION = 2;

/* In steps: a knot that misses a plane by rounding alone stays on it. */
static const double ROUNDING = 1e-6;

typedef enum rounding { DOWNWARDS = -1, NEAREST, UPWARDS } rounding;

/* Keeps the knots in order, and leaves out one that is there already. */
static void insert_knot(lattice_axis *a, double point, double at) {
  int knot = 0;
  while (knot < a->count && a->point[knot] < point) knot++;
  if (knot < a->count && a->point[knot] == point) return;
  memmove(a->point + knot + 1, a->point + knot, (size_t)(a->count - knot) * sizeof *a->point);
  memmove(a->at + knot + 1, a->at + knot, (size_t)(a->count - knot) * sizeof *a->at);
  a->point[knot] = point;
  a->at[knot] = at;
  a->count++;
}

/* Whether a plane may stand for the ideal one, as seen from a knot. */
static bool suits(double plane, double ideal, double knot, double most_stretch) {
  const double squeeze = (plane - knot) / (ideal - knot);
  return squeeze <= MOST_DISTORTION && squeeze * most_stretch >= 1;
}

/* The plane near `ideal`, between two others, that is a multiple of the step, or else of its half and so on. It is
 * rounded away from the fault if it can be, as stretched cells there would all be cut once more. */
static double choose_plane(double low, double ideal, double high, double step, rounding way) {
  const double stretch_before = way == UPWARDS ? MOST_STRETCH : MOST_DISTORTION;
  const double stretch_after = way == DOWNWARDS ? MOST_STRETCH : MOST_DISTORTION;
  for (int halvings = 0; halvings < LATTICE_BITS; halvings++) {
    const double unit = ldexp(step, -halvings);
    const double preferred = unit * round(ideal / unit + (int)way * (0.5 - ROUNDING));
    const double planes[2] = {preferred, preferred + copysign(unit, ideal - preferred)};
    for (int i = 0; i < 2; i++)
      if (suits(planes[i], ideal, low, stretch_before) && suits(planes[i], ideal, high, stretch_after))
        return planes[i];
  }
  return ideal;
}

/* Between two places on an axis, in m of upright cubes. `flattening` is the fault for z, and else NULL. */
static double length_between(const box_fault *flattening, double a, double b) {
  return fabs(a - b) + (flattening != NULL ? fault_extra_height(flattening, fmin(a, b), fmax(a, b)) : 0);
}

/* Gives a place on the axis a knot, unless one is within `slack` of it, and returns that knot's point. */
static double pin(lattice_axis *a, const box_fault *flattening, double at, double slack, double step, rounding way) {
  int nearest = 0, before = 0;
  for (int knot = 1; knot < a->count; knot++) {
    if (fabs(a->at[knot] - at) < fabs(a->at[nearest] - at)) nearest = knot;
    if (knot + 1 < a->count && (a->at[knot] < at) == (a->at[0] < at)) before = knot;
  }
  if (fabs(a->at[nearest] - at) <= slack) return a->point[nearest];
  const double *ends = a->at + before;
  const double low = a->point[before], high = a->point[before + 1];
  const double share = length_between(flattening, ends[0], at) / length_between(flattening, ends[0], ends[1]);
  const double point = choose_plane(low, low + share * (high - low), high, step, way);
  insert_knot(a, point, at);
  return point;
}

static status lay_depths(const strata *s, const plan *p, lattice *out, error *err) {
  const layered_box *b = s->box;
  lattice_fault *f = &out->fault;
  lattice_axis *a = &out->axes[2];
  stratum column[BOX_MAX_LAYERS + 1];
  TRY(strata_column(s, b->x[0], b->y[0], column, err));
  if (b->padded[BOX_TOP]) column[0].sheet_top = out->top;
  column[b->layer_count].sheet_top = out->bottom;
  for (int layer = 0; layer <= b->layer_count; layer++) insert_knot(a, p->planes[layer], column[layer].sheet_top);
  const bounds all = fault_bounds(&b->fault);
  const double slack = FAULT_SNAP * b->fault.size * -f->frame.down_dip[2];
  const double step = b->fault.size / p->width;
  f->ends[DOWN_DIP][0] = pin(a, &b->fault, all.high[2], slack, step, DOWNWARDS);
  f->ends[DOWN_DIP][1] = pin(a, &b->fault, all.low[2], slack, step, UPWARDS);
  for (int end = 0; end < 2; end++) f->heights[end] = lattice_position(a, f->ends[DOWN_DIP][end]);
  return OK;
}

/* What a level axis must span in the lattice's frame. Its padded ends may move outwards. */
static void find_span(const layered_box *b, const fault_frame *frame, int axis, double margin, double span[2]) {
  bounds all = bounds_empty();
  for (int corner = 0; corner < 4; corner++) {
    double position[3] = {b->x[corner % 2], b->y[corner / 2], 0};
    fault_turn(frame, -1, position);
    bounds_add(&all, position);
  }
  span[0] = all.low[axis] - b->padded[2 * (ptrdiff_t)axis] * margin;
  span[1] = all.high[axis] + b->padded[2 * axis + 1] * margin;
}

/* Gives a level axis its two ends, with a whole number of the largest cubes between them. The fault needs `extra` m of
 * cubes more than its width on the map. If both ends are padded, the place `anchor` comes between two such cubes. */
static void lay_ends(const layered_box *b, const plan *p, int axis, double span[2], double anchor, double extra,
                     lattice_axis *a) {
  const double cube = p->joined * p->width;
  if (padded_ends(b, axis) == 2) span[0] = anchor - cube * ceil((anchor - span[0]) / cube);
  const double cubes = bricks_in(span[1] - span[0] + extra, cube);
  if (b->padded[2 * axis + 1])
    span[1] = span[0] + cubes * cube - extra;
  else if (b->padded[2 * (ptrdiff_t)axis])
    span[0] = span[1] - cubes * cube + extra;
  insert_knot(a, 0, span[0]);
  insert_knot(a, cubes * p->joined, span[1]);
}

static void lay_strike(const layered_box *b, const plan *p, double thickness, lattice *out) {
  lattice_fault *f = &out->fault;
  const int axis = f->frame.along;
  const double start = b->fault.center[axis] - b->fault.length / 2;
  const double slack = FAULT_SNAP * b->fault.size, step = b->fault.size / p->width;
  double span[2];
  find_span(b, &f->frame, axis, thickness, span);
  lay_ends(b, p, axis, span, start, 0, &out->axes[axis]);
  f->ends[ALONG_STRIKE][0] = pin(&out->axes[axis], NULL, start, slack, step, DOWNWARDS);
  f->ends[ALONG_STRIKE][1] = pin(&out->axes[axis], NULL, start + b->fault.length, slack, step, UPWARDS);
}

/* From the fault's centre to where it is at a height, across the strike. */
static double offset_at(const lattice_fault *f, double z) { return f->frame.run * (f->frame.center[2] - z); }

static void lay_steep(const layered_box *b, const plan *p, double thickness, lattice *out) {
  lattice_fault *f = &out->fault;
  const int axis = f->frame.across;
  double span[2];
  find_span(b, &f->frame, axis, thickness + fabs(offset_at(f, f->heights[0])), span);
  lay_ends(b, p, axis, span, b->fault.center[axis], 0, &out->axes[axis]);
  f->plane = pin(&out->axes[axis], NULL, b->fault.center[axis], 0, b->fault.size / p->width, NEAREST);
  for (int end = 0; end < 2; end++) f->has_wall[end] = !b->padded[2 * axis + end];
}

/* Each knot of z on the fault gets its like across the strike. Only every other diagonal is a plane of the cells. */
static void lay_diagonal(const layered_box *b, const plan *p, double thickness, lattice *out) {
  lattice_fault *f = &out->fault;
  const int axis = f->frame.across;
  const double center = b->fault.center[axis];
  const double *depths = f->ends[DOWN_DIP];
  f->slope = f->frame.run > 0 ? 1 : -1;
  const int first = f->slope < 0; /* The edge that the axis meets first. */
  const double from = center + offset_at(f, f->heights[first]);
  const double to = center + offset_at(f, f->heights[1 - first]);
  double span[2];
  lattice_axis *a = &out->axes[axis];
  find_span(b, &f->frame, axis, thickness, span);
  lay_ends(b, p, axis, span, from, (depths[1] - depths[0]) * p->width - (to - from), a);
  const double spare = a->point[1] - (depths[1] - depths[0]);
  const double least = -f->slope * depths[first];
  const double share = (from - span[0]) / (from - span[0] + span[1] - to);
  f->plane = choose_plane(least, least + share * spare, least + spare, 2 * b->fault.size / p->width, NEAREST);
  const lattice_axis *down = &out->axes[2];
  for (int knot = 0; knot < down->count; knot++)
    if (down->point[knot] >= depths[0] && down->point[knot] <= depths[1])
      insert_knot(a, f->plane + f->slope * down->point[knot], center + offset_at(f, down->at[knot]));
}

status fault_lay_axes(const strata *s, const plan *p, double thickness, lattice *out, error *err) {
  const layered_box *b = s->box;
  out->fault = (lattice_fault){.given = &b->fault, .frame = fault_frame_of(&b->fault)};
  TRY(lay_depths(s, p, out, err));
  lay_strike(b, p, thickness, out);
  (out->fault.frame.is_steep ? lay_steep : lay_diagonal)(b, p, thickness, out);
  return OK;
}

bool fault_fix_points(lattice *l, double points) {
  lattice_fault *f = &l->fault;
  bool are_whole = true;
  for (lattice_axis *a = l->axes; a < l->axes + 3; a++)
    for (int knot = 0; knot < a->count; knot++) {
      a->point[knot] *= points;
      are_whole &= a->point[knot] == floor(a->point[knot]);
    }
  for (int i = 0; i < 4; i++) f->ends[i / 2][i % 2] *= points;
  f->plane *= points;
  return are_whole;
}

/* The shear is whole at the fault, and falls to nothing at a wall. */
static double shear_share(const lattice *l, int32_t point) {
  const lattice_fault *f = &l->fault;
  const lattice_axis *a = &l->axes[f->frame.across];
  const int end = point > f->plane;
  const double wall = a->point[end ? a->count - 1 : 0];
  return f->has_wall[end] ? (point - wall) / (f->plane - wall) : 1;
}

void fault_locate(const lattice *l, const int32_t point[3], double position[3]) {
  const lattice_fault *f = &l->fault;
  for (int axis = 0; axis < 3; axis++) position[axis] = lattice_position(&l->axes[axis], point[axis]);
  if (f->frame.is_steep)
    position[f->frame.across] +=
        shear_share(l, point[f->frame.across]) * offset_at(f, clamp_real(position[2], f->heights[1], f->heights[0]));
  fault_turn(&f->frame, 1, position);
}

enum { OFF_PLANE = 2 };

/* In points: a corner's places along the strike and down the dip, and on which side of the fault's plane it is. */
static void seen_from_fault(const lattice_fault *f, const int32_t corner[3], double seen[3]) {
  seen[ALONG_STRIKE] = corner[f->frame.along];
  seen[DOWN_DIP] = corner[2];
  seen[OFF_PLANE] = corner[f->frame.across] - f->slope * corner[2] - f->plane;
}

typedef enum contact { APART, TOUCHING, CROSSING } contact;

/* It goes by the cell's bounds, and so may find a contact beside an edge that is none. */
static contact contact_with(const lattice_fault *f, const lattice_cell *cell) {
  bounds all = bounds_empty();
  int in_plane = 0;
  for (int k = 0; k < 4; k++) {
    double seen[3];
    seen_from_fault(f, cell->corner[k], seen);
    bounds_add(&all, seen);
    in_plane += seen[OFF_PLANE] == 0;
  }
  bool sticks_out = false;
  for (int way = 0; way < 2; way++) {
    if (all.high[way] <= f->ends[way][0] || all.low[way] >= f->ends[way][1]) return APART;
    sticks_out |= all.low[way] < f->ends[way][0] || all.high[way] > f->ends[way][1];
  }
  if ((all.low[OFF_PLANE] < 0 && all.high[OFF_PLANE] > 0) || (in_plane == 3 && sticks_out)) return CROSSING;
  return in_plane > 0 ? TOUCHING : APART;
}

bool fault_crosses(const lattice *l, const lattice_cell *cell) { return contact_with(&l->fault, cell) == CROSSING; }

double fault_allow(const lattice *l, const lattice_cell *cell, const placed_cell *placed) {
  const box_fault *given = l->fault.given;
  const contact found = contact_with(&l->fault, cell);
  if (found != APART) return found == CROSSING ? 0 : given->size;
  double center[3] = {0};
  for (int i = 0; i < 4 * 3; i++) center[i % 3] += placed->position[i / 3][i % 3] / 4;
  return given->size + given->grading * fault_distance(given, &l->fault.frame, center);
}

bool fault_has_face(const lattice *l, const lattice_cell *cell, int face) {
  const lattice_fault *f = &l->fault;
  bool is_on = true;
  for (int k = 1; k < 4 && is_on; k++) {
    double seen[3];
    seen_from_fault(f, cell->corner[(face + k) % 4], seen);
    is_on = seen[OFF_PLANE] == 0;
    for (int way = 0; way < 2; way++) is_on &= seen[way] >= f->ends[way][0] && seen[way] <= f->ends[way][1];
  }
  return is_on;
}
