/* Vertices that are copies of each other form a family, named by its lowest number. A cell lists its vertices by
 * family, and two of one family (in a mesh one cell wide) by position. A translation changes neither, so both sides of
 * a seam agree, whatever the numbering. */
#include "mesh/periodic.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/build.h"
#include "mesh/geometry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct seam_face {
  int wall;   /* 2 * axis, plus 1 on the high side. */
  double key; /* A mix of the centre's coordinates along the wall, which few faces of a wall share. */
  local_index side;
} seam_face;

typedef struct seams {
  mesh *m;
  bounds box;
  seam_face *faces;
  local_index count;
  local_index *parent; /* Leads from each vertex to the lowest of its family. */
} seams;

static status describe_face(const seams *s, local_index side, seam_face *out, error *err) {
  const bounds b = mesh_side_bounds(s->m, side);
  const double tolerance = mesh_side_tolerance(s->m, side);
  double center[3];
  mesh_side_center(s->m, side, center);
  for (int wall = 0; wall < 6; wall++) {
    const int axis = wall / 2;
    if ((wall % 2 ? s->box.high[axis] - b.low[axis] : b.high[axis] - s->box.low[axis]) > tolerance) continue;
    *out = (seam_face){wall, center[(axis + 1) % 3] / M_SQRT2 + center[(axis + 2) % 3] / M_PI, side};
    return OK;
  }
  return fail(err, BAD_INPUT,
              "the periodic face at " POINT_FORMAT " has no partner: it is not at the mesh's least or greatest x, y or "
              "z; periodic sides must be flat and square to an axis, so give this one another boundary",
              POINT_VALUES(center));
}

static int compare_faces(const void *left, const void *right) {
  const seam_face *a = left, *b = right;
  return a->wall != b->wall ? a->wall - b->wall : compare_real(a->key, b->key);
}

static local_index family(const seams *s, local_index vertex) {
  while (s->parent[vertex] != vertex) vertex = s->parent[vertex];
  return vertex;
}

/* Joins two sides if they are the same triangle when seen along the axis. */
static bool try_join(seams *s, local_index a, local_index b, int axis, double tolerance) {
  local_index own[3], other[3], copy[3] = {-1, -1, -1};
  mesh_side_vertices(s->m, a, own);
  mesh_side_vertices(s->m, b, other);
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      const double *p = s->m->vertices[own[i]], *q = s->m->vertices[other[j]];
      if (fabs(p[u] - q[u]) <= tolerance && fabs(p[v] - q[v]) <= tolerance) copy[i] = other[j];
    }
    if (copy[i] < 0) return false;
  }
  if (copy[0] == copy[1] || copy[1] == copy[2] || copy[0] == copy[2]) return false;
  for (int i = 0; i < 3; i++) {
    const local_index x = family(s, own[i]);
    const local_index y = family(s, copy[i]);
    s->parent[max_int(x, y)] = min_int(x, y);
  }
  mesh_pair_sides(s->m, a, b);
  return true;
}

static status find_partner(seams *s, const seam_face *face, error *err) {
  const double tolerance = mesh_side_tolerance(s->m, face->side);
  const seam_face first = {.wall = face->wall ^ 1, .key = face->key - 2 * tolerance};
  const seam_face last = {.wall = face->wall ^ 1, .key = face->key + 2 * tolerance};
  local_index low = 0;
  for (local_index high = s->count; low < high;) {
    const local_index middle = low + (high - low) / 2;
    if (compare_faces(&s->faces[middle], &first) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  const int axis = face->wall / 2;
  for (const seam_face *f = s->faces + low; f < s->faces + s->count && compare_faces(f, &last) <= 0; f++)
    if (mesh_neighbour_side(s->m, f->side) == NO_SIDE && try_join(s, face->side, f->side, axis, tolerance)) return OK;
  double center[3];
  mesh_side_center(s->m, face->side, center);
  const double opposite = face->wall % 2 ? s->box.low[axis] : s->box.high[axis];
  return fail(err, BAD_INPUT,
              "the periodic face at " POINT_FORMAT " has no partner at %c = %.10g; make both of two opposite sides "
              "periodic, and mesh them alike (in Gmsh, with Periodic Surface)",
              POINT_VALUES(center), 'x' + axis, opposite);
}

static bool comes_before(const seams *s, local_index a, local_index b) {
  if (family(s, a) != family(s, b)) return family(s, a) < family(s, b);
  for (int axis = 0; axis < 3; axis++) {
    const double gap = s->m->vertices[b][axis] - s->m->vertices[a][axis];
    if (fabs(gap) > (s->box.high[axis] - s->box.low[axis]) / 2) return gap > 0;
  }
  return a < b;
}

/* Faces move with the vertices opposite them, so the neighbours' `neighbour_side` must follow. */
static void reorder_cell(const seams *s, local_index cell) {
  mesh *m = s->m;
  local_index vertices[4], neighbour_side[4];
  uint8_t kind[4];
  int place[4] = {0};
  memcpy(vertices, m->cells[cell], sizeof vertices);
  memcpy(neighbour_side, m->neighbour_side[cell], sizeof neighbour_side);
  memcpy(kind, m->boundary[cell], sizeof kind);
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < i; j++) place[comes_before(s, vertices[j], vertices[i]) ? i : j]++;
  for (int k = 0; k < 4; k++) {
    m->cells[cell][place[k]] = vertices[k];
    m->boundary[cell][place[k]] = kind[k];
    m->neighbour_side[cell][place[k]] = neighbour_side[k];
    if (neighbour_side[k] != NO_SIDE)
      m->neighbour_side[neighbour_side[k] / CELL_FACES][neighbour_side[k] % CELL_FACES] = CELL_FACES * cell + place[k];
  }
}

status mesh_join_periodic(mesh *m, error *err) {
  seams s = {.m = m};
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++)
    s.count += mesh_boundary(m, side) == BOUNDARY_PERIODIC;
  if (s.count == 0) return OK;
  s.box = mesh_bounds(m);
  s.faces = alloc_array(s.count, sizeof *s.faces);
  s.parent = alloc_array(m->vertex_count, sizeof *s.parent);
  status st = s.faces && s.parent ? OK : fail_memory(err);
  for (local_index side = 0, i = 0; i < s.count && st == OK; side++)
    if (mesh_boundary(m, side) == BOUNDARY_PERIODIC) st = describe_face(&s, side, &s.faces[i++], err);
  if (st != OK) goto done;

  qsort(s.faces, (size_t)s.count, sizeof *s.faces, compare_faces);
  for (local_index vertex = 0; vertex < m->vertex_count; vertex++) s.parent[vertex] = vertex;
  for (local_index i = 0; i < s.count && st == OK; i++)
    if (mesh_neighbour_side(m, s.faces[i].side) == NO_SIDE) st = find_partner(&s, &s.faces[i], err);
  if (st != OK) goto done;

  for (local_index cell = 0; cell < m->cell_count; cell++) reorder_cell(&s, cell);
  if (!mesh_is_valid(m))
    st = fail(err, BAD_INPUT,
              "no order of the vertices agrees across the periodic sides, as some vertices lie too close to tell "
              "apart; mesh those sides again");
done:
  free(s.faces);
  free(s.parent);
  return st;
}
