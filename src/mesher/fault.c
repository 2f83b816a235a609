#include "mesher/fault.h"

#include "base/numbers.h"
#include "base/vector.h"
#include "mesher/demand.h"

#include <string.h>

/* From this dip in degrees on, sheared cubes make fewer and better cells than narrowed ones. */
static const double STEEP = 55;

/* Without a size of its own, a fault has at least so many cubes along each edge. */
static const double FEWEST_ACROSS = 8;

/* Exact at 0 and at 90 degrees, as is the cosine. */
static double sine_of(double degrees) { return sin(degrees * DEGREE); }
static double cosine_of(double degrees) { return sine_of(90 - fabs(degrees)); }

fault_frame fault_frame_of(const box_fault *f) {
  static const double strikes[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
  const double turn = remainder(f->strike, 90);
  const int quarter = (int)(lround((f->strike - turn) / 90) % 4 + 4) % 4;
  const double *strike = strikes[quarter], *right = strikes[(quarter + 1) % 4];
  const double sine = sine_of(f->dip), cosine = cosine_of(f->dip);
  fault_frame frame = {.strike = {strike[0], strike[1], 0},
                       .down_dip = {cosine * right[0], cosine * right[1], -sine},
                       .normal = {sine * right[0], sine * right[1], cosine},
                       .cosine = cosine_of(turn),
                       .sine = sine_of(turn),
                       .along = 1 - quarter % 2,
                       .across = quarter % 2,
                       .run = right[quarter % 2] * cosine / sine,
                       .is_steep = f->dip >= STEEP};
  fault_turn(&frame, 1, frame.strike); /* About the origin, as it has no centre yet. */
  fault_turn(&frame, 1, frame.down_dip);
  fault_turn(&frame, 1, frame.normal);
  memcpy(frame.center, f->center, sizeof frame.center);
  return frame;
}

void fault_turn(const fault_frame *frame, int sense, double position[3]) {
  if (frame->sine == 0) return;
  const double x = position[0] - frame->center[0], y = position[1] - frame->center[1];
  position[0] = frame->center[0] + frame->cosine * x + sense * frame->sine * y;
  position[1] = frame->center[1] + frame->cosine * y - sense * frame->sine * x;
}

bounds fault_bounds(const box_fault *f) {
  const fault_frame frame = fault_frame_of(f);
  bounds out;
  for (int axis = 0; axis < 3; axis++) {
    const double reach = (f->length * fabs(frame.strike[axis]) + f->width * fabs(frame.down_dip[axis])) / 2;
    out.low[axis] = f->center[axis] - reach;
    out.high[axis] = f->center[axis] + reach;
  }
  return out;
}

double fault_distance(const box_fault *f, const fault_frame *frame, const double position[3]) {
  double offset[3];
  vector_difference(position, f->center, offset);
  return vector_length((double[]){fmax(0, fabs(vector_dot(offset, frame->strike)) - f->length / 2),
                                  fmax(0, fabs(vector_dot(offset, frame->down_dip)) - f->width / 2),
                                  vector_dot(offset, frame->normal)});
}

static double height_between(const box_fault *f, double low, double high) {
  const double half = f->width * sine_of(f->dip) / 2;
  return fmax(0, fmin(high, f->center[2] + half) - fmax(low, f->center[2] - half));
}

double fault_area_between(const box_fault *f, double low, double high) {
  return f->length * height_between(f, low, high) / sine_of(f->dip);
}

/* A sheared cube keeps the length of its edge along the dip, and any other that of its longer edge. */
double fault_extra_height(const box_fault *f, double low, double high) {
  if (f->length == 0) return 0;
  const double flatness = f->dip >= STEEP ? sine_of(f->dip) : fmin(1, sine_of(f->dip) / cosine_of(f->dip));
  return height_between(f, low, high) * (1 / flatness - 1);
}

double fault_free_length(const layered_box *b, int axis) {
  const double length = box_span(b, axis)[1] - box_span(b, axis)[0];
  if (!box_has_fault(b)) return length;
  const fault_frame frame = fault_frame_of(&b->fault);
  return frame.is_steep || axis == frame.along ? length : length - b->fault.width * cosine_of(b->fault.dip);
}

/* The least of the layers that it runs through, under its centre. */
static double size_of_layers(const strata *s, const box_fault *f) {
  double size = INFINITY;
  for (int layer = 0; layer < s->box->layer_count; layer++) {
    const bounds all = demand_layer_bounds(s, layer);
    if (height_between(f, all.low[2], all.high[2]) == 0) continue;
    const double position[3] = {f->center[0], f->center[1], clamp_real(f->center[2], all.low[2], all.high[2])};
    size = fmin(size, demand_size_at(s, layer, s->box->layers[layer].cells, position));
  }
  return size;
}

static status check_depths(const layered_box *b, const strata *s, const box_fault *f, error *err) {
  const bounds all = fault_bounds(f);
  const double ground = s->extents[s->ground].mean;
  const double slack = FAULT_SNAP * f->size * sine_of(f->dip);
  if (all.high[2] >= ground + slack)
    return fail(err, BAD_INPUT,
                "the fault reaches up to z = %.10g, above the ground; to end at the ground its center needs z = %.10g",
                all.high[2], f->center[2] + ground - all.high[2]);
  if (all.low[2] <= b->bottom - slack)
    return fail(err, BAD_INPUT, "the fault reaches down to z = %.10g, below the box; lower the bottom", all.low[2]);
  return OK;
}

/* Between a wall and a steep fault the cubes make room for the shear, and must keep half of their width. */
static status check_sides(const layered_box *b, const box_fault *f, error *err) {
  const fault_frame frame = fault_frame_of(f);
  const bounds all = fault_bounds(f);
  const double slack = FAULT_SNAP * f->size;
  const double room = fmax(slack, frame.is_steep ? f->width * cosine_of(f->dip) / 2 : 0);
  for (int side = 0; side < BOX_BOTTOM; side++) {
    const int axis = side / 2;
    const double wall = box_span(b, axis)[side % 2];
    const double end = side % 2 ? all.high[axis] : all.low[axis];
    const double gap = side % 2 ? wall - end : end - wall;
    if (frame.sine != 0 && !b->padded[side])
      return fail(err, BAD_INPUT,
                  "a fault with a strike of %g needs padding on all four walls; let them absorb, with padding, or turn "
                  "the model so that the strike is a multiple of 90",
                  f->strike);
    if (gap <= -slack)
      return fail(err, BAD_INPUT, "the fault reaches %c = %.10g, outside the box; widen the box", "xy"[axis], end);
    if (axis == frame.across && !b->padded[side] && gap < room)
      return fail(err, BAD_INPUT,
                  "the fault must stay %.4g m from the wall at %c = %.10g, as that has no padding; widen the box", room,
                  "xy"[axis], wall);
  }
  return OK;
}

status fault_settle(const layered_box *asked, const strata *s, box_fault *out, error *err) {
  *out = asked->fault;
  if (!s->is_flat)
    return fail(err, BAD_INPUT,
                "a fault needs flat layers, and a top here is an elevation grid; give heights, or a mesh from a file");
  const double shorter = fmin(out->length, out->width);
  out->size = out->size > 0 ? fmin(out->size, shorter) : fmin(size_of_layers(s, out), shorter / FEWEST_ACROSS);
  TRY(check_depths(asked, s, out, err));
  return check_sides(asked, out, err);
}
