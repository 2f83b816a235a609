#include "grids/grid.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

status grid_create(const char *path, const int64_t counts[3], int components, grid *out, error *err) {
  *out = (grid){.components = components};
  if ((double)counts[0] * (double)counts[1] * (double)counts[2] * components > GRID_MAX_VALUES) {
    return fail_at(err, BAD_INPUT, path, 0,
                   "%" PRId64 " x %" PRId64 " x %" PRId64 " nodes are needed, over the limit of %d values; resample it",
                   counts[0], counts[1], counts[2], GRID_MAX_VALUES);
  }
  for (int d = 0; d < 3; d++) {
    out->axes[d] = (grid_axis){counts[d], alloc_array(counts[d], sizeof(double))};
    if (out->axes[d].at == NULL) return fail_memory(err);
    for (int64_t i = 0; i < counts[d]; i++) out->axes[d].at[i] = (double)i;
  }
  const int64_t count = grid_node_count(out) * components;
  out->values = alloc_array(count, sizeof *out->values);
  if (out->values == NULL) return fail_memory(err);
  for (int64_t i = 0; i < count; i++) out->values[i] = NAN;
  return OK;
}

void grid_free(grid *g) {
  for (int d = 0; d < 3; d++) free(g->axes[d].at);
  free(g->values);
  free(g->filled);
  *g = (grid){0};
}

void grid_node_place(const grid *g, int64_t node_index, double place[3]) {
  for (int d = 0; d < 3; d++) {
    place[d] = g->axes[d].at[node_index % g->axes[d].count];
    node_index /= g->axes[d].count;
  }
}

int64_t axis_node_before(const grid_axis *a, double x) {
  int64_t low = 0;
  int64_t high = a->count - 1;
  if (x >= a->at[high]) return high;
  if (!(x >= a->at[0])) return 0;
  /* Most axes are evenly spaced, and need no search. */
  const int64_t even = (int64_t)((x - a->at[0]) / (a->at[high] - a->at[0]) * (double)high);
  if (even >= 0 && even < high && a->at[even] <= x && x < a->at[even + 1]) return even;
  while (high - low > 1) {
    const int64_t middle = (low + high) / 2;
    if (a->at[middle] <= x) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

int64_t axis_nodes_to(const grid_axis *a, double x) { return min_int64(axis_node_before(a, x) + 2, a->count); }

/* The share of the node after `before`. */
static double share_of_next(const grid_axis *a, int64_t before, double x) {
  if (before == a->count - 1 || !(x > a->at[before])) return 0;
  return (x - a->at[before]) / (a->at[before + 1] - a->at[before]);
}

double axis_index(const grid_axis *a, double x) {
  const int64_t before = axis_node_before(a, x);
  return (double)before + share_of_next(a, before, x);
}

bool axis_covers(const grid_axis *a, double x) {
  const double half = 0.5001;
  const double *first = a->at;
  const double *last = a->at + a->count - 1;
  return a->count == 1 || (x >= *first - half * (first[1] - *first) && x <= *last + half * (*last - last[-1]));
}

bool grid_sample(const grid *g, const double place[3], double *out) {
  int64_t nodes[8] = {0}, stride = 1;
  double weights[8] = {1};
  int corners = 1;
  for (int d = 0; d < 3; d++) {
    const int64_t before = axis_node_before(&g->axes[d], place[d]);
    const double share = share_of_next(&g->axes[d], before, place[d]);
    for (int k = 0; k < corners; k++) nodes[k] += before * stride;
    for (int k = 0; k < corners && share > 0; k++) {
      nodes[corners + k] = nodes[k] + stride;
      weights[corners + k] = weights[k] * share;
      weights[k] *= 1 - share;
    }
    if (share > 0) corners *= 2;
    stride *= g->axes[d].count;
  }
  /* By differences, so that equal values give exactly that value. */
  for (int c = 0; c < g->components; c++) {
    const double first = g->values[nodes[0] * g->components + c];
    double sum = 0;
    for (int k = 1; k < corners; k++) sum += weights[k] * (g->values[nodes[k] * g->components + c] - first);
    out[c] = first + sum;
  }
  bool own = g->filled == NULL;
  for (int k = 0; k < corners && !own; k++) own = !g->filled[nodes[k]];
  return own;
}

static bool lacks_data(const grid *g, int64_t node_index) {
  for (int c = 0; c < g->components; c++) {
    if (!isfinite(g->values[node_index * g->components + c])) return true;
  }
  return false;
}

/* Breadth first from the `count` nodes in the queue, along the axes from `first_axis` on. Returns the new count. */
static int64_t spread(grid *g, int first_axis, int32_t *queue, int64_t count) {
  const int64_t strides[3] = {1, g->axes[0].count, g->axes[0].count * g->axes[1].count};
  for (int64_t next = 0; next < count; next++) {
    const int64_t from = queue[next];
    for (int side = 2 * first_axis; side < 6; side++) {
      const int d = side / 2;
      const int step = side % 2 == 0 ? -1 : 1;
      const int64_t index = from / strides[d] % g->axes[d].count + step;
      const int64_t to = from + step * strides[d];
      if (index < 0 || index >= g->axes[d].count || !lacks_data(g, to)) continue;
      memcpy(&g->values[to * g->components], &g->values[from * g->components], (size_t)g->components * sizeof(double));
      g->filled[to] = true;
      queue[count++] = (int32_t)to;
    }
  }
  return count;
}

status grid_fill(const char *path, grid *g, error *err) {
  const int64_t nodes = grid_node_count(g);
  int64_t whole = 0;
  for (int64_t n = 0; n < nodes; n++) whole += !lacks_data(g, n);
  if (whole == nodes) return OK;
  if (whole == 0) return fail_at(err, BAD_INPUT, path, 0, "has no data where the model lies");
  int32_t *queue = alloc_array(nodes, sizeof *queue);
  g->filled = alloc_array(nodes, sizeof *g->filled);
  const status st = queue != NULL && g->filled != NULL ? OK : fail_memory(err);
  int64_t count = 0;
  for (int64_t n = 0; n < nodes && st == OK; n++) {
    if (!lacks_data(g, n)) queue[count++] = (int32_t)n;
  }
  if (st == OK) spread(g, 0, queue, spread(g, 2, queue, count));
  free(queue);
  return st;
}
