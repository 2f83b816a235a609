/* The ground's triangles are kept in a quadtree, whose leaves list all that may touch their square. */
#include "earth/ground.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/triangles.h"
#include "physics/material.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A side faces up if its unit normal rises by more than this. */
static const double LEAST_RISE = 1e-6;
/* The rounding that meshers leave in a wall, as a share of the mesh's length: half of what a locator allows. */
static const double WALL_ROUNDING = 5e-12;

enum { SMALL_PER_LEAF = 2, MAX_DEPTH = 40, INNER = -1, COPIES_AT_ONCE = 1 << 16 };

typedef struct square {
  double center[2], half;
} square;

/* `count` of the listed triangles from `first` on; or, if it is INNER, the four nodes from `first` on. */
typedef struct quad {
  int64_t first, count;
} quad;

struct ground {
  triangle *triangles;
  double tolerance; /* In metres. */
  square root;
  quad *nodes;
  int32_t *listed;
  int64_t node_count, node_capacity, listed_count, listed_capacity;
};

static bool faces_up(const mesh *m, local_index side) {
  return mesh_cell_geometry(m, side / CELL_FACES).normal[side % CELL_FACES][2] > LEAST_RISE;
}

ground_kind ground_side_kind(const mesh *m, const material *materials, local_index side) {
  const local_index cell = side / CELL_FACES;
  const local_index neighbour_side = mesh_neighbour_side(m, side);
  const boundary edge = mesh_boundary(m, side);
  const material *own = &materials[cell];
  ground_kind kind = GROUND_NONE;
  const bool solid = !material_is_fluid(own);
  if (boundary_is_free(edge)) kind = solid ? GROUND_FREE : GROUND_FLUID_SURFACE;
  if (boundary_is_inner(edge) && solid && material_is_fluid(&materials[neighbour_side / CELL_FACES]))
    kind = ground_is_air(&materials[neighbour_side / CELL_FACES], own) ? GROUND_UNDER_AIR : GROUND_SEA_FLOOR;
  return kind != GROUND_NONE && faces_up(m, side) ? kind : GROUND_NONE;
}

static double least(const triangle *t, int axis) {
  return fmin(t->corner[0][axis], fmin(t->corner[1][axis], t->corner[2][axis]));
}

static double most(const triangle *t, int axis) {
  return fmax(t->corner[0][axis], fmax(t->corner[1][axis], t->corner[2][axis]));
}

static bool may_touch(const ground *g, const triangle *t, const double low[2], const double high[2]) {
  const double margin = 4 * g->tolerance;
  return least(t, 0) <= high[0] + margin && most(t, 0) >= low[0] - margin && least(t, 1) <= high[1] + margin &&
         most(t, 1) >= low[1] - margin;
}

static square quarter(square s, int which) {
  const double half = s.half / 2;
  return (square){{s.center[0] + (which & 1 ? half : -half), s.center[1] + (which & 2 ? half : -half)}, half};
}

static bool make_leaf(ground *g, int64_t node, const int32_t *members, int64_t count) {
  int32_t *listed = alloc_grow(g->listed, &g->listed_capacity, g->listed_count + count, sizeof *listed);
  if (listed == NULL) return false;
  g->listed = listed;
  memcpy(listed + g->listed_count, members, (size_t)count * sizeof *listed);
  g->nodes[node] = (quad){g->listed_count, count};
  g->listed_count += count;
  return true;
}

/* A square is split while several of its triangles are smaller than it. Returns false if memory runs out. */
static bool build(ground *g, int64_t node, square s, const int32_t *members, int64_t count, int depth) {
  int small = 0;
  for (int64_t i = 0; i < count && small <= SMALL_PER_LEAF; i++) {
    const triangle *t = &g->triangles[members[i]];
    small += fmax(most(t, 0) - least(t, 0), most(t, 1) - least(t, 1)) < 2 * s.half;
  }
  if (small <= SMALL_PER_LEAF || depth == MAX_DEPTH) return make_leaf(g, node, members, count);
  quad *nodes = alloc_grow(g->nodes, &g->node_capacity, g->node_count + 4, sizeof *nodes);
  if (nodes == NULL) return false;
  g->nodes = nodes;
  const int64_t first = g->node_count;
  nodes[node] = (quad){first, INNER};
  g->node_count += 4;
  int32_t *inside = alloc_array(count, sizeof *inside);
  bool fine = inside != NULL;
  for (int k = 0; k < 4 && fine; k++) {
    const square q = quarter(s, k);
    const double low[2] = {q.center[0] - q.half, q.center[1] - q.half};
    const double high[2] = {q.center[0] + q.half, q.center[1] + q.half};
    int64_t found = 0;
    for (int64_t i = 0; i < count; i++)
      if (may_touch(g, &g->triangles[members[i]], low, high)) inside[found++] = members[i];
    fine = build(g, first + k, q, inside, found, depth + 1);
  }
  free(inside);
  return fine;
}

static status index_triangles(ground *g, int64_t count, error *err) {
  int32_t *all = alloc_array(count, sizeof *all);
  g->node_count = 1;
  g->nodes = alloc_grow(NULL, &g->node_capacity, g->node_count, sizeof *g->nodes);
  for (int32_t i = 0; i < count && all != NULL; i++) all[i] = i;
  const bool fine = all != NULL && g->nodes != NULL && build(g, 0, g->root, all, count, 0);
  free(all);
  return fine ? OK : fail_memory(err);
}

/* The cells of one rank, and a flag for each of their sides that has a fluid across it. */
typedef struct rank_cells {
  const mesh *m;
  const bool *fluid, *fluid_across;
  bool any_solid; /* On any rank. */
} rank_cells;

static bool is_ground(const rank_cells *c, local_index side) {
  const bool outer = !boundary_is_inner(mesh_boundary(c->m, side));
  return (c->any_solid ? !c->fluid[side / CELL_FACES] && (outer || c->fluid_across[side]) : outer) &&
         faces_up(c->m, side);
}

/* Copies of triangles, each for a rank whose cells it may lie over or under. There is room for one round. */
typedef struct copies {
  triangle *triangles;
  int32_t *destinations;
  int64_t count;
  local_index next_side;
} copies;

static void list_copies(const comm *ranks, const rank_cells *c, const bounds *boxes, const ground *g, copies *out) {
  for (out->count = 0; out->next_side < c->m->cell_count * CELL_FACES && out->count < COPIES_AT_ONCE;) {
    const local_index side = out->next_side++;
    if (!is_ground(c, side)) continue;
    const triangle t = triangle_of_side(c->m, side);
    for (int rank = 0; rank < comm_size(ranks); rank++) {
      if (!may_touch(g, &t, boxes[rank].low, boxes[rank].high)) continue;
      out->triangles[out->count] = t;
      out->destinations[out->count++] = rank;
    }
  }
}

static status keep_triangles(const comm_received *arrived, ground *g, int64_t *count, int64_t *capacity, error *err) {
  triangle *all = alloc_grow(g->triangles, capacity, *count + arrived->count, sizeof *all);
  if (all == NULL) return fail_memory(err);
  g->triangles = all;
  memcpy(all + *count, arrived->items, (size_t)arrived->count * sizeof *all);
  *count += arrived->count;
  return OK;
}

/* In rounds, since a few ranks may have all the ground, and the others all lie under it. */
static status share_triangles(const comm *ranks, const rank_cells *c, const bounds *boxes, ground *g, int64_t *count,
                              error *err) {
  const int64_t room = COPIES_AT_ONCE + comm_size(ranks);
  copies sent = {.triangles = alloc_array(room, sizeof *sent.triangles),
                 .destinations = alloc_array(room, sizeof *sent.destinations)};
  status st = comm_agree(ranks, sent.triangles && sent.destinations ? OK : fail_memory(err), err);
  for (int64_t capacity = 0, left = 1; left > 0 && st == OK;) {
    list_copies(ranks, c, boxes, g, &sent);
    comm_received arrived = {0};
    st = comm_route(ranks, sent.triangles, sent.destinations, sent.count, sizeof *sent.triangles, &arrived, err);
    if (st == OK) st = comm_agree(ranks, keep_triangles(&arrived, g, count, &capacity, err), err);
    comm_received_free(&arrived);
    left = comm_reduce_integer(ranks, COMM_MAX, c->m->cell_count * CELL_FACES - sent.next_side);
  }
  free(sent.triangles);
  free(sent.destinations);
  return st;
}

/* Collective. Gathers each rank's bounds in `boxes`, and sets the tolerance and the root from them. */
static void measure(const comm *ranks, const mesh *m, bounds *boxes, ground *g) {
  const bounds own = mesh_bounds(m);
  comm_gather_all(ranks, &own, sizeof own, boxes);
  bounds whole = own;
  bounds_join_ranks(ranks, &whole);
  g->tolerance = WALL_ROUNDING * bounds_longest_side(&whole) + bounds_rounding(&whole) / 2;
  g->root = (square){{(whole.low[0] + whole.high[0]) / 2, (whole.low[1] + whole.high[1]) / 2},
                     fmax(whole.high[0] - whole.low[0], whole.high[1] - whole.low[1]) / 2};
}

static status fill_ground(const comm *ranks, rank_cells c, bounds *boxes, ground *g, error *err) {
  for (local_index cell = 0; cell < c.m->cell_count; cell++) c.any_solid |= !c.fluid[cell];
  c.any_solid = comm_reduce_integer(ranks, COMM_MAX, c.any_solid);
  measure(ranks, c.m, boxes, g);
  int64_t count = 0;
  TRY(share_triangles(ranks, &c, boxes, g, &count, err));
  return comm_agree(ranks, index_triangles(g, count, err), err);
}

static status create(const comm *ranks, rank_cells c, ground **out, error *err) {
  ground *g = alloc_array(1, sizeof *g);
  bounds *boxes = alloc_array(comm_size(ranks), sizeof *boxes);
  status st = comm_agree(ranks, g && boxes ? OK : fail_memory(err), err);
  if (st == OK) st = fill_ground(ranks, c, boxes, g, err);
  free(boxes);
  if (st != OK) ground_destroy(g);
  *out = st == OK ? g : NULL;
  return st;
}

/* Counts the cells of other slices that lie across a face, and lists them if `out` is not NULL. */
static int64_t list_remote(const mesh_slice *s, global_id first, global_id *out) {
  int64_t count = 0;
  for (local_index side = 0; side < s->mesh.cell_count * CELL_FACES; side++) {
    const global_id neighbour_side = slice_neighbour_side(s, side / CELL_FACES, side % CELL_FACES);
    const global_id cell = neighbour_side / CELL_FACES;
    if (neighbour_side == NO_SIDE || (cell >= first && cell < first + s->mesh.cell_count)) continue;
    if (out != NULL) out[count] = cell;
    count++;
  }
  return count;
}

/* Collective. Whether the cell across each side is fluid. */
static status find_fluid_across(const comm *ranks, const mesh_slice *s, const bool *fluid, bool *across, error *err) {
  const global_id first = s->starts[comm_rank(ranks)];
  int64_t count = list_remote(s, first, NULL);
  global_id *remote = alloc_array(count, sizeof *remote);
  bool *remote_fluid = alloc_array(count, sizeof *remote_fluid);
  status st = comm_agree(ranks, remote && remote_fluid ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  count = ids_sort(remote, list_remote(s, first, remote));
  st = runs_fetch(ranks, s->starts, fluid, sizeof *fluid, remote, count, remote_fluid, err);
  if (st != OK) goto done;
  for (local_index side = 0; side < s->mesh.cell_count * CELL_FACES; side++) {
    const global_id neighbour_side = slice_neighbour_side(s, side / CELL_FACES, side % CELL_FACES);
    if (neighbour_side == NO_SIDE) continue;
    const global_id cell = neighbour_side / CELL_FACES;
    const bool own = cell >= first && cell < first + s->mesh.cell_count;
    across[side] = own ? fluid[cell - first] : remote_fluid[ids_find(remote, count, cell)];
  }
done:
  free(remote);
  free(remote_fluid);
  return st;
}

status ground_of_slice(const comm *ranks, const mesh_slice *s, const bool *fluid, ground **out, error *err) {
  *out = NULL;
  bool *across = alloc_array((int64_t)s->mesh.cell_count * CELL_FACES, sizeof *across);
  status st = comm_agree(ranks, across != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = find_fluid_across(ranks, s, fluid, across, err);
  if (st == OK) st = create(ranks, (rank_cells){.m = &s->mesh, .fluid = fluid, .fluid_across = across}, out, err);
  free(across);
  return st;
}

/* The height of a triangle over a point, or -INFINITY if it misses it by more than the tolerance. */
static double height_on(const triangle *t, double x, double y, double tolerance) {
  double weight[3], area = 0;
  bool left = true, right = true;
  for (int k = 0; k < 3 && (left || right); k++) {
    const double *a = t->corner[(k + 1) % 3];
    const double *b = t->corner[(k + 2) % 3];
    const double dx = b[0] - a[0];
    const double dy = b[1] - a[1];
    const double slack = tolerance * (fabs(dx) + fabs(dy));
    weight[k] = dx * (y - a[1]) - dy * (x - a[0]);
    area += weight[k];
    left &= weight[k] >= -slack;
    right &= weight[k] <= slack;
  }
  if ((!left && !right) || area == 0) return -INFINITY;
  if (x < least(t, 0) - 2 * tolerance || x > most(t, 0) + 2 * tolerance) return -INFINITY;
  if (y < least(t, 1) - 2 * tolerance || y > most(t, 1) + 2 * tolerance) return -INFINITY;
  const double base = t->corner[0][2];
  const double z = base + (weight[1] * (t->corner[1][2] - base) + weight[2] * (t->corner[2][2] - base)) / area;
  return clamp_real(z, least(t, 2), most(t, 2)) + 0.0; /* Never -0, which would make a maximum depend on the order. */
}

double ground_height(const ground *g, double x, double y) {
  const quad *node = g->nodes;
  for (square s = g->root; node->count == INNER;) {
    const int which = (x >= s.center[0]) + 2 * (y >= s.center[1]);
    s = quarter(s, which);
    node = &g->nodes[node->first + which];
  }
  double height = -INFINITY;
  for (int64_t i = 0; i < node->count; i++) {
    const double z = height_on(&g->triangles[g->listed[node->first + i]], x, y, g->tolerance);
    if (z > height) height = z;
  }
  return isinf(height) ? NAN : height;
}

void ground_heights(const comm *ranks, const ground *g, const double *xy, int64_t count, double *heights) {
  for (int64_t i = 0; i < count; i++) heights[i] = fmax(ground_height(g, xy[2 * i], xy[2 * i + 1]), -INFINITY);
  comm_reduce_reals(ranks, COMM_MAX, heights, count);
  for (int64_t i = 0; i < count; i++) heights[i] = isinf(heights[i]) ? NAN : heights[i];
}

void ground_destroy(ground *g) {
  if (g == NULL) return;
  free(g->triangles);
  free(g->nodes);
  free(g->listed);
  free(g);
}
