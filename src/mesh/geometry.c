#include "mesh/geometry.h"

#include "base/numbers.h"
#include "base/vector.h"

#include <float.h>
#include <math.h>

/* From the cell's vertex 0 to each of the others. */
static void cell_edges(const mesh *m, local_index cell, double edge[3][3]) {
  const local_index *v = m->cells[cell];
  for (int k = 0; k < 3; k++) vector_difference(m->vertices[v[k + 1]], m->vertices[v[0]], edge[k]);
}

double mesh_squared_edge(const mesh *m, local_index cell, int i, int j) {
  double edge[3];
  vector_difference(m->vertices[m->cells[cell][j]], m->vertices[m->cells[cell][i]], edge);
  return vector_dot(edge, edge);
}

double mesh_longest_edge(const mesh *m, local_index cell) {
  double longest = 0;
  for (int i = 1; i < 4; i++) {
    for (int j = 0; j < i; j++) longest = fmax(longest, mesh_squared_edge(m, cell, i, j));
  }
  return sqrt(longest);
}

double mesh_cell_signed_volume(const mesh *m, local_index cell) {
  double edge[3][3], base[3];
  cell_edges(m, cell, edge);
  vector_cross(edge[1], edge[2], base);
  return vector_dot(edge[0], base) / 6;
}

cell_geometry mesh_cell_geometry(const mesh *m, local_index cell) {
  cell_geometry g;
  double edge[3][3];
  cell_edges(m, cell, edge);
  for (int k = 0; k < 3; k++) vector_cross(edge[(k + 1) % 3], edge[(k + 2) % 3], g.gradient[k + 1]);
  const double determinant = vector_dot(edge[0], g.gradient[1]);
  for (int axis = 0; axis < 3; axis++) {
    for (int k = 1; k < 4; k++) g.gradient[k][axis] /= determinant;
    g.gradient[0][axis] = -(g.gradient[1][axis] + g.gradient[2][axis] + g.gradient[3][axis]);
  }
  double sum = 0;
  for (int f = 0; f < CELL_FACES; f++) {
    const double inverse_height = vector_length(g.gradient[f]);
    for (int axis = 0; axis < 3; axis++) g.normal[f][axis] = -g.gradient[f][axis] / inverse_height;
    g.area_over_volume[f] = 3 * inverse_height;
    sum += inverse_height;
  }
  g.volume = fabs(determinant) / 6;
  g.inradius = 1 / sum;
  return g;
}

void mesh_cell_position(const mesh *m, local_index cell, const double barycentric[4], double position[3]) {
  double edge[3][3];
  cell_edges(m, cell, edge);
  for (int axis = 0; axis < 3; axis++)
    position[axis] = m->vertices[m->cells[cell][0]][axis] +
                     (barycentric[1] * edge[0][axis] + barycentric[2] * edge[1][axis] + barycentric[3] * edge[2][axis]);
}

void mesh_cell_center(const mesh *m, local_index cell, double position[3]) {
  mesh_cell_position(m, cell, (const double[4]){0.25, 0.25, 0.25, 0.25}, position);
}

void mesh_side_center(const mesh *m, local_index side, double position[3]) {
  local_index v[3];
  mesh_side_vertices(m, side, v);
  for (int axis = 0; axis < 3; axis++)
    position[axis] = (m->vertices[v[0]][axis] + m->vertices[v[1]][axis] + m->vertices[v[2]][axis]) / 3;
}

bounds bounds_empty(void) { return (bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}; }

void bounds_add(bounds *b, const double point[3]) {
  for (int axis = 0; axis < 3; axis++) {
    b->low[axis] = point[axis] < b->low[axis] ? point[axis] : b->low[axis];
    b->high[axis] = point[axis] > b->high[axis] ? point[axis] : b->high[axis];
  }
}

double bounds_longest_side(const bounds *b) {
  return fmax(b->high[0] - b->low[0], fmax(b->high[1] - b->low[1], b->high[2] - b->low[2]));
}

int bounds_longest_axis(const bounds *b) {
  int axis = 0;
  while (axis < 2 && b->high[axis] - b->low[axis] < bounds_longest_side(b)) axis++;
  return axis;
}

double bounds_distance(const bounds *b, const double point[3]) {
  double nearest[3];
  for (int axis = 0; axis < 3; axis++) nearest[axis] = clamp_real(point[axis], b->low[axis], b->high[axis]);
  return vector_distance(point, nearest);
}

double bounds_rounding(const bounds *b) {
  double largest = 0;
  for (int axis = 0; axis < 3; axis++) largest = fmax(largest, fmax(-b->low[axis], b->high[axis]));
  return 8 * DBL_EPSILON * largest;
}

void bounds_join_ranks(const comm *ranks, bounds *b) {
  comm_reduce_reals(ranks, COMM_MIN, b->low, 3);
  comm_reduce_reals(ranks, COMM_MAX, b->high, 3);
}

bounds bounds_shared(const bounds *a, const bounds *b) {
  bounds shared;
  for (int d = 0; d < 3; d++) {
    shared.low[d] = fmax(a->low[d], b->low[d]);
    shared.high[d] = fmin(a->high[d], b->high[d]);
  }
  return shared;
}

bool bounds_reach_into(const bounds *b, const bounds *region) {
  const bounds both = bounds_shared(b, region);
  for (int d = 0; d < 3; d++) {
    const double shared = both.high[d] - both.low[d];
    if (shared < 0 || (shared == 0 && b->low[d] < b->high[d] && region->low[d] < region->high[d])) return false;
  }
  return true;
}

bounds mesh_cell_bounds(const mesh *m, local_index cell) {
  bounds b = bounds_empty();
  for (int k = 0; k < 4; k++) bounds_add(&b, m->vertices[m->cells[cell][k]]);
  return b;
}

bounds mesh_bounds(const mesh *m) {
  bounds b = bounds_empty();
  for (local_index cell = 0; cell < m->cell_count; cell++)
    for (int k = 0; k < 4; k++) bounds_add(&b, m->vertices[m->cells[cell][k]]);
  return b;
}

bounds mesh_side_bounds(const mesh *m, local_index side) {
  local_index v[3];
  mesh_side_vertices(m, side, v);
  bounds b = bounds_empty();
  for (int k = 0; k < 3; k++) bounds_add(&b, m->vertices[v[k]]);
  return b;
}

double mesh_side_tolerance(const mesh *m, local_index side) {
  const bounds b = mesh_side_bounds(m, side);
  return 1e-6 * bounds_longest_side(&b) + bounds_rounding(&b);
}
