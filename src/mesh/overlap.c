/* The two cells of each inner face lie on its two sides, so the outer faces alone tell how many cells cover a point. A
 * mesh is sound if each outer face passes two tests, which a tree of all those faces answers:
 *   1. No other reaches into its cell, or lies against it. This finds surfaces that touch or cross.
 *   2. A ray that leaves it does not first meet another from behind. This finds it if it lies within a volume.
 * Each rank has the faces of one region, and tests those of the others that reach into it. */
#include "mesh/overlap.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "mesh/build.h"
#include "mesh/regions.h"
#include "mesh/triangles.h"

#include <stdlib.h>
#include <string.h>

/* Faces touch if they are closer than this share of the smaller one's size. */
static const double GAP = 1e-3;
static const double EDGE_PER_INRADIUS = 4.9; /* Of a regular cell. */

/* The first test keeps this far from the cell's other faces, in barycentric coordinates, since the neighbours are
 * there. With GAP, it lets a groove be as sharp as 3 degrees. */
static const double MARGIN = 0.05;

/* The second counts a face from the front up to this far beyond its edges, and from behind only this far within. */
static const double EDGE_ROUNDING = 1e-6;

/* Where on a face its ray starts: at no place that a regular mesh would repeat on another's edge. */
static const double RAY_START[4] = {1 / M_PI, 1 / M_E, 1 - 1 / M_PI - 1 / M_E, 0};

#define REMEDY "join the volumes (in Gmsh, with BooleanFragments) and mesh again"

enum { APEX = 3, MOST_CLIPPED = 3 << CELL_FACES };

/* A cell whose first three corners are an outer face, anticlockwise from outside. */
typedef struct outer_face {
  double corner[4][3];
  int64_t group;
} outer_face;

typedef struct probe {
  const outer_face *face;
  cell_geometry cell;
  bounds reach;    /* Of the first test. */
  double start[3]; /* Of the ray. */
  int own_count;   /* How often the face itself was met. */
  enum { APART, TOUCHING, OVERLAPPING } finding;
  double at[3];
  double nearest; /* Along the ray. */
} probe;

static outer_face face_of(const mesh *m, local_index side) {
  const local_index cell = side / CELL_FACES;
  const triangle t = triangle_of_side(m, side);
  outer_face face = {.group = m->group[cell]};
  memcpy(face.corner, t.corner, sizeof t.corner);
  memcpy(face.corner[APEX], m->vertices[m->cells[cell][side % CELL_FACES]], sizeof *face.corner);
  if (mesh_half_space(mesh_cell_signed_volume(m, cell) > 0, side)) return face;
  memcpy(face.corner[0], t.corner[1], sizeof *face.corner);
  memcpy(face.corner[1], t.corner[0], sizeof *face.corner);
  return face;
}

static bool is_own(const probe *p, const triangle *t) {
  for (int i = 0; i < 9; i++)
    if (t->corner[i / 3][i % 3] != p->face->corner[i / 3][i % 3]) return false;
  return true;
}

static void area_vector(const triangle *t, double out[3]) {
  double edge[2][3];
  for (int k = 0; k < 2; k++) vector_difference(t->corner[k + 1], t->corner[0], edge[k]);
  vector_cross(edge[0], edge[1], out);
}

/* Its corners are in the barycentric coordinates of the probe's cell. */
typedef struct polygon {
  int count;
  double corner[MOST_CLIPPED][4];
} polygon;

/* Keeps the part where coordinate k is at least `least`. */
static void clip(polygon *p, int k, double least) {
  double kept[MOST_CLIPPED][4];
  int count = 0;
  for (int i = 0; i < p->count; i++) {
    const double *a = p->corner[i];
    const double *b = p->corner[(i + 1) % p->count];
    if (a[k] >= least) memcpy(kept[count++], a, sizeof *kept);
    if ((a[k] >= least) == (b[k] >= least)) continue;
    const double share = (least - a[k]) / (b[k] - a[k]);
    for (int j = 0; j < 4; j++) kept[count][j] = a[j] + share * (b[j] - a[j]);
    count++;
  }
  p->count = count;
  memcpy(p->corner, kept, (size_t)count * sizeof *kept);
}

static void position_of(const outer_face *face, const double barycentric[4], double out[3]) {
  for (int d = 0; d < 3; d++) {
    double offset = 0;
    for (int k = 1; k < 4; k++) offset += barycentric[k] * (face->corner[k][d] - face->corner[0][d]);
    out[d] = face->corner[0][d] + offset;
  }
}

static double box_within_reach(const void *context, const bounds *box) {
  const bounds *reach = &((const probe *)context)->reach;
  for (int d = 0; d < 3; d++)
    if (box->low[d] > reach->high[d] || box->high[d] < reach->low[d]) return INFINITY;
  return 0;
}

/* The first test. Returns 0 if the triangle fails it. */
static double intrusion(void *context, const triangle *t) {
  probe *p = context;
  if (is_own(p, t) && p->own_count++ == 0) return INFINITY;
  polygon part;
  part.count = 3;
  bounds box = bounds_empty();
  for (int i = 0; i < 3; i++) {
    double offset[3];
    vector_difference(t->corner[i], p->face->corner[0], offset);
    for (int k = 0; k < 4; k++) part.corner[i][k] = (k == 0) + vector_dot(p->cell.gradient[k], offset);
    bounds_add(&box, t->corner[i]);
  }
  const double size = fmin(EDGE_PER_INRADIUS * p->cell.inradius, bounds_longest_side(&box));
  const double gap = GAP * size * vector_length(p->cell.gradient[APEX]);
  for (int k = 0; k < 4; k++) clip(&part, k, k == APEX ? -gap : MARGIN);
  if (part.count == 0) return INFINITY;
  double middle[4] = {0}, area[3];
  for (int i = 0; i < part.count; i++)
    for (int k = 0; k < 4; k++) middle[k] += part.corner[i][k] / part.count;
  area_vector(t, area);
  const bool looks_the_same_way = vector_dot(area, p->cell.normal[APEX]) > vector_length(area) / 2;
  p->finding = middle[APEX] > gap || looks_the_same_way ? OVERLAPPING : TOUCHING;
  position_of(p->face, middle, p->at);
  return 0;
}

/* How far along the ray it enters a box, or a little less. */
static double box_along_ray(const void *context, const bounds *box) {
  const probe *p = context;
  const double slack = EDGE_ROUNDING * bounds_longest_side(box);
  const double *along = p->cell.normal[APEX];
  double enters = 0, leaves = INFINITY;
  for (int d = 0; d < 3; d++) {
    const double low = box->low[d] - p->start[d] - slack;
    const double high = box->high[d] - p->start[d] + slack;
    if (along[d] == 0 && (low > 0 || high < 0)) return INFINITY;
    if (along[d] == 0) continue;
    enters = fmax(enters, (along[d] > 0 ? low : high) / along[d]);
    leaves = fmin(leaves, (along[d] > 0 ? high : low) / along[d]);
  }
  return enters <= leaves ? enters : INFINITY;
}

/* The second test. Returns how far along the ray it meets the triangle. */
static double hit(void *context, const triangle *t) {
  probe *p = context;
  const double *along = p->cell.normal[APEX];
  double area[3], to[3][3];
  area_vector(t, area);
  const double seen = vector_dot(area, along); /* Positive from behind. */
  if (fabs(seen) <= EDGE_ROUNDING * vector_length(area) || is_own(p, t)) return INFINITY;
  for (int i = 0; i < 3; i++) vector_difference(t->corner[i], p->start, to[i]);
  for (int i = 0; i < 3; i++) {
    double edge[3], across[3];
    vector_difference(t->corner[(i + 1) % 3], t->corner[i], edge);
    vector_cross(to[i], edge, across);
    if (vector_dot(across, along) / seen < copysign(EDGE_ROUNDING, seen)) return INFINITY;
  }
  const double distance = vector_dot(area, to[0]) / seen;
  if (distance <= 0 || distance >= p->nearest) return INFINITY;
  p->nearest = distance;
  p->finding = seen > 0 ? OVERLAPPING : APART;
  return distance;
}

static probe probe_of(outer_face *face) {
  const mesh alone = {.vertices = face->corner, .cells = (local_index[][4]){{0, 1, 2, 3}}};
  probe p = {.face = face, .cell = mesh_cell_geometry(&alone, 0), .reach = bounds_empty(), .nearest = INFINITY};
  for (int k = 0; k < 4; k++) bounds_add(&p.reach, face->corner[k]);
  for (int d = 0; d < 3; d++) {
    p.reach.low[d] -= GAP * EDGE_PER_INRADIUS * p.cell.inradius;
    p.reach.high[d] += GAP * EDGE_PER_INRADIUS * p.cell.inradius;
  }
  position_of(face, RAY_START, p.start);
  memcpy(p.at, p.start, sizeof p.at);
  return p;
}

/* A rank's faces. */
typedef struct region {
  const comm *ranks;
  outer_face *faces;
  triangle_tree tree;
  bounds *boxes; /* Around each rank's triangles. */
} region;

/* A face that another rank tests too, and then what that has found. */
typedef struct visitor {
  outer_face face;
  int64_t index; /* Among its own rank's. */
  probe found;
} visitor;

static probe run_test(const region *r, outer_face *face, triangle_query test) {
  probe p = probe_of(face);
  test.context = &p;
  triangle_tree_least(&r->tree, &test, INFINITY);
  return p;
}

/* Counts them, and lists them by rank unless `out` is NULL. */
static void list_visitors(const region *r, triangle_query test, int64_t *next, visitor *out) {
  for (int64_t i = 0; i < r->tree.count && comm_size(r->ranks) > 1; i++) {
    const probe p = probe_of(&r->faces[i]);
    for (int rank = 0; rank < comm_size(r->ranks); rank++) {
      const bounds *box = &r->boxes[rank];
      if (rank == comm_rank(r->ranks) || box->low[0] > box->high[0] || isinf(test.bound(&p, box))) continue;
      if (out != NULL) out[next[rank]] = (visitor){.face = r->faces[i], .index = i};
      next[rank]++;
    }
  }
}

/* Collective. Gives back this rank's visitors, with what the others have found. */
static status test_elsewhere(const region *r, triangle_query test, comm_received *back, error *err) {
  const int size = comm_size(r->ranks);
  int64_t *counts = alloc_array(size, sizeof *counts);
  int64_t *next = alloc_array(size + 1, sizeof *next);
  visitor *leaving = NULL;
  comm_received arrived = {0};
  if (counts != NULL && next != NULL) {
    list_visitors(r, test, counts, NULL);
    for (int rank = 0; rank < size; rank++) next[rank + 1] = next[rank] + counts[rank];
    leaving = alloc_array(next[size], sizeof *leaving);
  }
  status st = comm_agree(r->ranks, leaving != NULL ? OK : fail_memory(err), err);
  if (st == OK) list_visitors(r, test, next, leaving);
  if (st == OK) st = comm_all_to_all(r->ranks, leaving, counts, sizeof *leaving, &arrived, err);
  free(leaving);
  visitor *visitors = arrived.items;
  for (int64_t i = 0; i < arrived.count; i++) visitors[i].found = run_test(r, &visitors[i].face, test);
  if (st == OK) st = comm_all_to_all(r->ranks, visitors, arrived.counts, sizeof *visitors, back, err);
  comm_received_free(&arrived);
  free(counts);
  free(next);
  return st;
}

static status refuse_finding(const outer_face *face, const probe *p, error *err) {
  if (p->finding == TOUCHING)
    return fail(err, BAD_INPUT,
                "a volume of group %d touches another at " POINT_FORMAT " without sharing its nodes, so the mesh is "
                "non-conforming and no wave would cross there; " REMEDY,
                (int)face->group, POINT_VALUES(p->at));
  return fail(err, BAD_INPUT,
              "a volume of group %d overlaps another at " POINT_FORMAT ": one was not cut out of the other, or each "
              "has its own mesh of a curved surface between them; " REMEDY,
              (int)face->group, POINT_VALUES(p->at));
}

static int compare_visitors(const void *left, const void *right) {
  return compare_int64(((const visitor *)left)->index, ((const visitor *)right)->index);
}

/* Collective. What a ray meets first counts, and in the first test any finding. */
static status test_faces(const region *r, triangle_query test, error *err) {
  comm_received back = {0};
  status st = test_elsewhere(r, test, &back, err);
  if (st != OK) return st;
  qsort(back.items, (size_t)back.count, sizeof(visitor), compare_visitors);
  const visitor *v = back.items;
  const visitor *end = v + back.count;
  for (int64_t i = 0; i < r->tree.count && st == OK; i++) {
    probe p = run_test(r, &r->faces[i], test);
    for (; v < end && v->index == i; v++)
      if (v->found.nearest < p.nearest || (isinf(p.nearest) && p.finding == APART)) p = v->found;
    if (p.finding != APART) st = refuse_finding(&r->faces[i], &p, err);
  }
  comm_received_free(&back);
  return comm_agree(r->ranks, st, err);
}

/* Collective. `triangles` and the region's boxes may be NULL for want of memory. */
static status index_and_test(region *r, triangle *triangles, int64_t count, error *err) {
  TRY(comm_agree(r->ranks, triangles != NULL && r->boxes != NULL ? OK : fail_memory(err), err));
  bounds own = bounds_empty();
  for (int64_t i = 0; i < count; i++) {
    memcpy(triangles[i].corner, r->faces[i].corner, sizeof triangles->corner);
    for (int k = 0; k < 3; k++) bounds_add(&own, r->faces[i].corner[k]);
  }
  TRY(comm_agree(r->ranks, triangle_tree_create(triangles, count, &r->tree, err), err));
  comm_gather_all(r->ranks, &own, sizeof own, r->boxes);
  TRY(test_faces(r, (triangle_query){box_within_reach, intrusion, NULL}, err));
  return test_faces(r, (triangle_query){box_along_ray, hit, NULL}, err);
}

static status check_faces(const comm *ranks, outer_face *faces, int64_t count, error *err) {
  region r = {.ranks = ranks, .faces = faces, .boxes = alloc_array(comm_size(ranks), sizeof *r.boxes)};
  triangle *triangles = alloc_array(count, sizeof *triangles);
  const status st = index_and_test(&r, triangles, count, err);
  triangle_tree_free(&r.tree);
  free(r.boxes);
  free(triangles);
  return st;
}

/* Only counts them if `out` is NULL. */
static int64_t list_faces(const mesh_slice *s, outer_face *out) {
  int64_t count = 0;
  for (local_index side = 0; side < CELL_FACES * s->mesh.cell_count; side++) {
    if (slice_neighbour_side(s, side / CELL_FACES, side % CELL_FACES) != NO_SIDE) continue;
    if (out != NULL) out[count] = face_of(&s->mesh, side);
    count++;
  }
  return count;
}

status mesh_check_overlap(const comm *ranks, const mesh_slice *s, error *err) {
  const int64_t count = list_faces(s, NULL);
  outer_face *own = alloc_array(count, sizeof *own);
  int32_t *rank_of = alloc_array(count, sizeof *rank_of);
  comm_received arrived = {0};
  status st = comm_agree(ranks, own != NULL && rank_of != NULL ? OK : fail_memory(err), err);
  if (st == OK) list_faces(s, own);
  if (st == OK) st = regions_assign(ranks, own, count, sizeof *own, rank_of, err); /* By their first corners. */
  if (st == OK) st = comm_route(ranks, own, rank_of, count, sizeof *own, &arrived, err);
  free(own);
  free(rank_of);
  if (st == OK) st = check_faces(ranks, arrived.items, arrived.count, err);
  comm_received_free(&arrived);
  return st;
}
