#include "greens/stencil.h"

#include "base/lagrange.h"

/* A stencil takes no step that is under this share of the one around its point: the weights would be huge. */
static const double SHORTEST_STEP = 0.2;

/* The node at a coordinate, or the two around it. False if it is beyond the ends. */
static bool bracket(const double *at, int64_t count, double x, int64_t *first, int *nodes) {
  if (!(x >= at[0] - SAME_PLACE && x <= at[count - 1] + SAME_PLACE)) return false;
  int64_t low = 0;
  for (int64_t high = count - 1; low < high;) {
    const int64_t middle = (low + high + 1) / 2;
    if (at[middle] <= x + SAME_PLACE) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  *first = low;
  *nodes = low == count - 1 || x <= at[low] + SAME_PLACE ? 1 : 2;
  return true;
}

static bool is_smooth(const focus_grid *g, const focus *nodes, const stencil *s) {
  const int64_t strides[3] = {1, g->counts[0], g->counts[0] * g->counts[1]};
  for (int n = 0; n < s->counts[0] * s->counts[1] * s->counts[2]; n++) {
    const int step[3] = {n % s->counts[0], n / s->counts[0] % s->counts[1], n / s->counts[0] / s->counts[1]};
    const focus *own = &nodes[grid_node(g, s->first[0] + step[0], s->first[1] + step[1], s->first[2] + step[2])];
    for (int d = 0; d < 3; d++)
      if (!foci_are_alike(own, step[d] > 0 ? own - strides[d] : own)) return false;
  }
  return true;
}

static bool grow_at(const focus_grid *g, const focus *nodes, int axis, bool below, double least_step, stencil *s) {
  const double *at = g->at[axis];
  const int64_t end = below ? s->first[axis] : s->first[axis] + s->counts[axis] - 1, next = below ? end - 1 : end + 1;
  if (next < 0 || next == g->counts[axis] || fabs(at[next] - at[end]) < least_step) return false;
  stencil grown = *s;
  grown.first[axis] -= below;
  grown.counts[axis]++;
  if (!is_smooth(g, nodes, &grown)) return false;
  *s = grown;
  return true;
}

static bool is_nearer_below(const focus_grid *g, const stencil *s, int axis, double x) {
  const double *at = g->at[axis] + s->first[axis];
  return x - at[0] < at[s->counts[axis] - 1] - x;
}

status stencil_find(const focus_grid *g, const focus *nodes, const double position[3], stencil *out, error *err) {
  double least_steps[3];
  *out = (stencil){0};
  for (int d = 0; d < 3; d++) {
    if (!bracket(g->at[d], g->counts[d], position[d], &out->first[d], &out->counts[d])) {
      return fail(err, BAD_INPUT, "is outside the Green's functions' grid, which spans %c %.10g to %.10g m", "xyz"[d],
                  g -> at[d][0], g -> at[d][g->counts[d] - 1]);
    }
    const double *ends = g->at[d] + out->first[d];
    least_steps[d] = out->counts[d] > 1 ? SHORTEST_STEP * (ends[1] - ends[0]) : INFINITY;
  }
  if (!is_smooth(g, nodes, out)) {
    return fail(err, BAD_INPUT,
                "lies between nodes of the Green's functions' grid where the material jumps or ends; make them with "
                "nodes just to either side of that, or without a grid");
  }
  for (int round = 2; round < STENCIL_NODES; round++) {
    for (int d = 2; d >= 0; d--) {
      const bool below = is_nearer_below(g, out, d, position[d]);
      if (!grow_at(g, nodes, d, below, least_steps[d], out)) grow_at(g, nodes, d, !below, least_steps[d], out);
    }
  }
  for (int d = 0; d < 3; d++) {
    const double *at = g->at[d] + out->first[d];
    const int dropped = out->counts[d] > 1, skipped = dropped && !is_nearer_below(g, out, d, position[d]);
    lagrange_weights(at, out->counts[d], position[d], out->weights[d]);
    lagrange_weights(at + skipped, out->counts[d] - dropped, position[d], out->rough[d] + skipped);
  }
  return OK;
}
