/* Started on several ranks. Together they must make the mesh, the clusters and the parts that one rank makes. */
#include "../comm/check.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "mesh/build.h"
#include "mesh/partition.h"
#include "mesh/slice.h"
#include "mesher/mesher.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const comm *world;
static error err;

/* Rough enough to crush some cells. */
static void hills(const void *amplitude, local_index cell, const double position[3], double *height) {
  (void)cell;
  *height = *(const double *)amplitude * cos(position[0] / 130) * cos(position[1] / 170);
}

static box_material material_of(const void *medium, int32_t group, const double position[3], double depth) {
  (void)medium;
  (void)position;
  return (box_material){500 * group + depth, 1000 * group + 2 * depth, 2500, false};
}

static layered_box box_of(const box_layer layers[2]) {
  layered_box b = {.x = {-2000, 2000}, .y = {-1500, 2000}, .bottom = -3000, .layers = layers, .layer_count = 2};
  b.material = material_of;
  b.order = 6;
  for (int side = 0; side < BOX_SIDES; side++) b.sides[side] = BOUNDARY_ABSORBING;
  b.sides[BOX_TOP] = BOUNDARY_FREE_SURFACE;
  return b;
}

static void compare_cells(const mesh_slice *s, const mesh *whole) {
  const global_id first = s->starts[world->rank];
  CHECK(s->starts[world->size] == whole->cell_count);
  CHECK(s->mesh.cell_count <= 1.1 * whole->cell_count / world->size + 1);
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++) {
    CHECK(s->mesh.group[cell] == whole->group[first + cell]);
    for (int k = 0; k < 4; k++) {
      const local_index v = s->mesh.cells[cell][k];
      CHECK(s->vertex_id[v] == whole->cells[first + cell][k]);
      for (int axis = 0; axis < 3; axis++) CHECK(s->mesh.vertices[v][axis] == whole->vertices[s->vertex_id[v]][axis]);
      CHECK(slice_neighbour_side(s, cell, k) == whole->neighbour_side[first + cell][k]);
      CHECK(s->mesh.boundary[cell][k] == whole->boundary[first + cell][k]);
      CHECK((slice_neighbour_side(s, cell, k) == NO_SIDE) == boundary_is_outer(s->mesh.boundary[cell][k]));
    }
  }
}

static void compare_hashes(const mesh *rows, const mesh *whole) {
  uint64_t hash = HASH_START;
  CHECK(runs_hash(world, rows->vertices, (size_t)rows->vertex_count * sizeof *rows->vertices, &hash, &err) == OK);
  CHECK(hash == hash_bytes(HASH_START, whole->vertices, (size_t)whole->vertex_count * sizeof *whole->vertices));
}

/* A few cells have far shorter steps than their neighbours, and some are tied. The rules for both reach across the
 * ranks. */
static void compare_parts(const mesh_slice *s, const mesh *whole) {
  enum { PARTS = 12 };
  const global_id first = s->starts[world->rank];
  const local_index count = s->mesh.cell_count;
  double *limit = alloc_array(whole->cell_count, sizeof *limit);
  float *cost = alloc_array(whole->cell_count, sizeof *cost);
  int32_t *part_of = alloc_array(whole->cell_count, sizeof *part_of), *own_part = alloc_array(count, sizeof *own_part);
  uint8_t *tied = alloc_array(whole->cell_count, sizeof *tied);
  CHECK(limit && cost && tied && part_of && own_part);
  for (local_index cell = 0; cell < whole->cell_count; cell++) {
    limit[cell] = mesh_cell_geometry(whole, cell).inradius / (cell % 1999 == 0 ? 100 : 1);
    cost[cell] = whole->group[cell] == 1 ? 0.35F : 1;
    for (int face = 0; face < CELL_FACES; face++) {
      const local_index across = whole->neighbour_side[cell][face];
      if (across != NO_SIDE && (cell + across / CELL_FACES) % 7 == 0) tied[cell] |= (uint8_t)(1 << face);
    }
  }
  const lts_cells all = {whole->cell_count, limit, whole->neighbour_side[0], cost, 30, 1e6, {0}, tied};
  lts_cells own = {count, limit + first, NULL, cost + first, 30, 1e6, {0}, tied + first};
  local_index *neighbour_side = NULL;
  CHECK(runs_localize(world, s->starts, (const global_id *)s->neighbour_side, (int64_t)CELL_FACES * count, CELL_FACES,
                      &neighbour_side, &own.others, &err) == OK);
  own.neighbour_side = neighbour_side;
  lts_clusters alone, together;
  CHECK(lts_cluster(&all, &(lts_request){0}, &alone, &err) == OK && alone.count > 3);
  CHECK(lts_cluster(&own, &(lts_request){0}, &together, &err) == OK);
  CHECK(together.dt == alone.dt && together.rate == alone.rate && together.speedup == alone.speedup);
  CHECK(memcmp(together.cells, alone.cells, sizeof alone.cells) == 0);
  CHECK(memcmp(together.of_cell, alone.of_cell + first, (size_t)count) == 0);

  double imbalance = 0, serial = 0;
  CHECK(partition_cells(&own, &together, PARTS, own_part, &err) == OK);
  CHECK(partition_imbalance(&own, &together, PARTS, own_part, &imbalance, &err) == OK);
  if (world->rank == 0) CHECK(partition_cells(&all, &alone, PARTS, part_of, &err) == OK);
  comm_broadcast(world, 0, part_of, (size_t)whole->cell_count * sizeof *part_of);
  CHECK(memcmp(own_part, part_of + first, (size_t)count * sizeof *part_of) == 0);
  CHECK(partition_imbalance(&all, &alone, PARTS, part_of, &serial, &err) == OK && serial == imbalance);
  lts_clusters_free(&alone);
  lts_clusters_free(&together);
  ghosts_free(&own.others);
  free(neighbour_side);
  free(limit);
  free(cost);
  free(tied);
  free(part_of);
  free(own_part);
}

/* Returns the number of cells. */
static local_index compare(layered_box b, bool with_parts) {
  mesh whole, rows;
  mesh_slice s;
  padding alone, together;
  CHECK(mesh_layered_box(&b, &whole, &alone, &err) == OK);
  b.ranks = world;
  CHECK(mesher_rows(&b, &rows, &together, &err) == OK && together.thickness == alone.thickness);
  mesh_sort_rows(&rows);
  CHECK(slice_connect(world, &rows, &s, &err) == OK);
  compare_cells(&s, &whole);
  compare_hashes(&rows, &whole);
  if (with_parts) compare_parts(&s, &whole);
  const local_index count = whole.cell_count;
  slice_free(&s);
  mesh_free(&rows);
  mesh_free(&whole);
  return count;
}

void check_all(comm *ranks) {
  world = ranks;
  box_layer layers[2] = {{.group = 1, .cells.size = 150}, {.group = 2, .top = -900, .cells.size = 200}};
  layered_box b = box_of(layers);
  CHECK(compare(b, true) > 60000); /* Bricks, and too many for one rank to partition. */

  static const double amplitude = 300;
  layers[0] = (box_layer){.group = 1, .surface = &(field){1, hills, &amplitude}, .cells.size = 450};
  layers[1].cells = (fineness){.frequency = 2};
  b.regions = &(box_region){{{300, 200, -700}, {300, 200, -700}}, 100, {.size = 80}, 1, .datum = BOX_ANY_LAYER};
  b.region_count = 1;
  b.padded[BOX_WEST] = b.padded[BOX_BOTTOM] = true;
  b.duration = 0.5;
  const local_index in_turn = compare(b, false);
  b.most_in_turn = in_turn - 1; /* Found only by trying. */
  const local_index at_once = compare(b, false);
  CHECK(abs(at_once - in_turn) < in_turn / 5);
  b.most_in_turn = 1;
  CHECK(compare(b, false) == at_once);

  const box_layer flat[2] = {{.group = 1, .cells.size = 1000}, {.group = 2, .top = -900, .cells.size = 1500}};
  layered_box faulted = box_of(flat);
  for (int side = 0; side < BOX_TOP; side++) faulted.padded[side] = true;
  faulted.duration = 0.5;
  faulted.fault = (box_fault){{0, 100, -1000}, 25, 60, 1500, 1000, 200, 1, BOUNDARY_FAULT};
  compare(faulted, false);
  faulted.fault.dip = 30;
  faulted.most_in_turn = 1;
  compare(faulted, false);

  const box_layer thin[2] = {{.group = 1, .cells.frequency = 1.5}, {.group = 3, .top = -60, .cells.frequency = 1.5}};
  layered_box skinned = box_of(thin);
  for (int side = 0; side < BOX_SIDES; side++) skinned.padded[side] = side != BOX_TOP;
  skinned.sources = bounds_empty();
  skinned.duration = 0.5;
  compare(skinned, false);
  skinned.most_in_turn = 1;
  compare(skinned, false);

  mesh rows;
  b.ranks = world;
  layers[1].top = 100; /* Through the terrain. */
  CHECK(mesher_rows(&b, &rows, &(padding){0}, &err) == BAD_INPUT && strstr(err.message, "no room") != NULL);
}
