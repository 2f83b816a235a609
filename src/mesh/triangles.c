#include "mesh/triangles.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

triangle triangle_of_point(const double position[3]) {
  return (triangle){{{POINT_VALUES(position)}, {POINT_VALUES(position)}, {POINT_VALUES(position)}}};
}

triangle triangle_of_side(const mesh *m, local_index side) {
  local_index vertices[3];
  mesh_side_vertices(m, side, vertices);
  triangle t;
  for (int i = 0; i < 3; i++) memcpy(t.corner[i], m->vertices[vertices[i]], sizeof t.corner[i]);
  return t;
}

double triangle_distance(const triangle *t, const double point[3]) {
  double edge[3][3], offset[3][3], normal[3], nearest = INFINITY;
  for (int i = 0; i < 3; i++) {
    vector_difference(t->corner[(i + 1) % 3], t->corner[i], edge[i]);
    vector_difference(point, t->corner[i], offset[i]);
  }
  vector_cross(edge[0], edge[1], normal);
  if (vector_dot(normal, normal) == 0) return vector_length(offset[0]);
  for (int i = 0; i < 3; i++) {
    double inward[3];
    vector_cross(normal, edge[i], inward);
    if (vector_dot(inward, offset[i]) >= 0) continue;
    const double along = clamp_real(vector_dot(offset[i], edge[i]) / vector_dot(edge[i], edge[i]), 0, 1);
    for (int d = 0; d < 3; d++) offset[i][d] -= along * edge[i][d];
    nearest = fmin(nearest, vector_length(offset[i]));
  }
  return isinf(nearest) ? fabs(vector_dot(offset[0], normal)) / vector_length(normal) : nearest;
}

static int compare_along(int axis, const triangle *a, const triangle *b) {
  return compare_real(a->corner[0][axis], b->corner[0][axis]);
}

static int by_x(const void *a, const void *b) { return compare_along(0, a, b); }
static int by_y(const void *a, const void *b) { return compare_along(1, a, b); }
static int by_z(const void *a, const void *b) { return compare_along(2, a, b); }

/* The middle triangle of a range is its node, and the two ranges beside it are its children. */
static void build(triangle_tree *tree, int64_t first, int64_t end) {
  if (first == end) return;
  bounds box = bounds_empty();
  for (int64_t i = first; i < end; i++) {
    for (int corner = 0; corner < 3; corner++) bounds_add(&box, tree->triangles[i].corner[corner]);
  }
  const int axis = bounds_longest_axis(&box);
  static int (*const by_axis[3])(const void *, const void *) = {by_x, by_y, by_z};
  qsort(tree->triangles + first, (size_t)(end - first), sizeof(triangle), by_axis[axis]);
  const int64_t middle = (first + end) / 2;
  tree->boxes[middle] = box;
  build(tree, first, middle);
  build(tree, middle + 1, end);
}

status triangle_tree_create(triangle *triangles, int64_t count, triangle_tree *out, error *err) {
  *out = (triangle_tree){.triangles = triangles, .count = count, .boxes = alloc_array(count, sizeof *out->boxes)};
  if (out->boxes == NULL) return fail_memory(err);
  build(out, 0, count);
  return OK;
}

static double bound_of(const triangle_tree *tree, int64_t first, int64_t end, const triangle_query *q) {
  return first < end ? q->bound(q->context, &tree->boxes[(first + end) / 2]) : INFINITY;
}

static double search(const triangle_tree *tree, int64_t first, int64_t end, const triangle_query *q, double nearest) {
  const int64_t middle = (first + end) / 2;
  const int64_t ranges[2][2] = {{first, middle}, {middle + 1, end}};
  const double least[2] = {bound_of(tree, first, middle, q), bound_of(tree, middle + 1, end, q)};
  for (int turn = 0; turn < 2; turn++) {
    const int child = least[1] < least[0] ? 1 - turn : turn; /* The nearer first. */
    if (least[child] < nearest) nearest = search(tree, ranges[child][0], ranges[child][1], q, nearest);
  }
  return fmin(nearest, q->measure(q->context, &tree->triangles[middle]));
}

double triangle_tree_least(const triangle_tree *tree, const triangle_query *query, double limit) {
  return tree->count > 0 ? search(tree, 0, tree->count, query, limit) : limit;
}

/* A little less than the distance to a box, so that rounding never hides the nearest triangle. */
static double distance_to_box(const void *context, const bounds *box) {
  const double *point = context;
  double gap[3];
  for (int d = 0; d < 3; d++) gap[d] = fmax(fmax(box->low[d] - point[d], point[d] - box->high[d]), 0);
  return (1 - 1e-9) * vector_length(gap);
}

static double distance_to_triangle(void *point, const triangle *t) { return triangle_distance(t, point); }

double triangle_tree_distance(const triangle_tree *tree, const double point[3], double limit) {
  const triangle_query query = {distance_to_box, distance_to_triangle, (double[]){POINT_VALUES(point)}};
  return triangle_tree_least(tree, &query, limit);
}

void triangle_tree_free(triangle_tree *tree) {
  free(tree->boxes);
  *tree = (triangle_tree){0};
}
