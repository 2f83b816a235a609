/* Started on several ranks. Slices and parts must hold the mesh that one rank reads, and refuse what it refuses. */
#include "../comm/check.h"

#include "base/alloc.h"
#include "meshes/mesh_file.h"

#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HILL SOURCE_DIR "/meshes/hill.puml.h5"

static const comm *world;
static error err;

/* Scatters neighbours over all ranks but the last, which gets nothing if there are three or more. */
static int32_t owner_of(global_id cell) { return (int32_t)(cell * 7919 / 3 % (world->size > 2 ? world->size - 1 : 2)); }

static void compare_cell(const mesh *part, local_index cell, const mesh *whole) {
  const global_id id = part->id[cell];
  for (int k = 0; k < 4; k++) {
    for (int axis = 0; axis < 3; axis++)
      CHECK(part->vertices[part->cells[cell][k]][axis] == whole->vertices[whole->cells[id][k]][axis]);
    const local_index neighbour_side = part->neighbour_side[cell][k];
    CHECK(whole->neighbour_side[id][k] ==
          (neighbour_side == NO_SIDE
               ? NO_SIDE
               : CELL_FACES * part->id[neighbour_side / CELL_FACES] + neighbour_side % CELL_FACES));
    CHECK(part->boundary[cell][k] == whole->boundary[id][k]);
  }
}

static void move_and_compare(const mesh_slice *s, const mesh *whole) {
  int32_t *owner = alloc_array(s->mesh.cell_count, sizeof *owner);
  CHECK(owner != NULL);
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++) owner[cell] = owner_of(s->starts[world->rank] + cell);
  mesh part;
  CHECK(slice_move(world, s, owner, &part, &err) == OK && mesh_is_valid(&part));
  CHECK(comm_reduce_integer(world, COMM_SUM, part.cell_count) == whole->cell_count);
  for (local_index i = 0; i < part.cell_count + part.ghost_count; i++) {
    const bool own = i < part.cell_count;
    CHECK(i == 0 || i == part.cell_count || part.id[i] > part.id[i - 1]);
    CHECK(part.group[i] == whole->group[part.id[i]] && (owner_of(part.id[i]) == world->rank) == own);
    if (own) compare_cell(&part, i, whole);
    if (!own) CHECK(part.owner[i - part.cell_count] == owner_of(part.id[i]));
  }
  mesh_free(&part);
  free(owner);
}

typedef enum reading { REFUSED, WHOLE, SLICED } reading;

static reading read_both_ways(const char *path, const boundary_rule *rule) {
  mesh whole;
  mesh_slice s;
  error alone;
  const status st = mesh_file_read(path, rule, rule != NULL, MESH_MUST_BE_JOINED, &whole, &alone);
  CHECK(mesh_file_read_slices(world, path, rule, rule != NULL, MESH_MUST_BE_JOINED, &s, &err) == st);
  CHECK(st == OK || strcmp(err.message, alone.message) == 0);
  const reading how = st != OK ? REFUSED : s.neighbour_side != NULL ? SLICED : WHOLE;
  CHECK(how != SLICED || s.mesh.cell_count <= whole.cell_count / world->size + 1);
  if (st == OK) move_and_compare(&s, &whole);
  slice_free(&s);
  mesh_free(&whole);
  return how;
}

/* Cells over the triangle 0, 1, 2: vertices 3 and 5 are above it, and 4 is below. Face 0 is that triangle. Vertex 6
 * is where 2 is. The last four are a small cell within that of 0 to 3. */
typedef struct small_mesh {
  hsize_t cells;
  int32_t connect[3][4], codes[3][4];
} small_mesh;

static void put(hid_t file, const char *name, hid_t type, hsize_t rows, hsize_t columns, const void *values) {
  const hid_t space = H5Screate_simple(2, (hsize_t[]){rows, columns}, NULL);
  const hid_t set = H5Dcreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  CHECK(H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
  H5Dclose(set);
  H5Sclose(space);
}

static reading read_at(const small_mesh *m, const double *vertices, hsize_t vertex_count, const boundary_rule *rule,
                       bool cut_short) {
  char path[] = "/tmp/seissolc-slices-XXXXXX";
  if (world->rank == 0) {
    CHECK(close(mkstemp(path)) == 0);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    put(file, "geometry", H5T_NATIVE_DOUBLE, vertex_count, 3, vertices);
    put(file, "connect", H5T_NATIVE_INT32, m->cells, 4, m->connect);
    put(file, "group", H5T_NATIVE_INT32, m->cells, 1, (int32_t[]){1, 2, 3});
    put(file, "boundary", H5T_NATIVE_INT32, m->cells, 4, m->codes);
    H5Fclose(file);
    CHECK(!cut_short || truncate(path, 1500) == 0);
  }
  comm_broadcast(world, 0, path, sizeof path);
  const reading how = read_both_ways(path, rule);
  comm_reduce_integer(world, COMM_SUM, 0); /* All have read it. */
  if (world->rank == 0) remove(path);
  return how;
}

static reading read_small(const small_mesh *m, const boundary_rule *rule, bool cut_short) {
  static const double vertices[11][3] = {{0, 0, 0},       {1, 0, 0},       {0, 1, 0},      {0, 0, 1},
                                         {0, 0, -1},      {0, 0, 2},       {0, 1, 0},      {0.2, 0.2, 0.2},
                                         {0.3, 0.2, 0.2}, {0.2, 0.3, 0.2}, {0.2, 0.2, 0.3}};
  return read_at(m, *vertices, 11, rule, cut_short);
}

/* Three loose cells of falling size, which lie apart, cross, or hold each other. Their faces go to different ranks. */
static void check_scattered_cells(void) {
  static const double corners[4][3] = {{-1, -1, -1}, {1, 1, -1}, {1, -1, 1}, {-1, 1, 1}}, sizes[3] = {0.8, 0.2, 0.05};
  const small_mesh m = {3, {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}}, {{5, 5, 5, 5}, {5, 5, 5, 5}, {5, 5, 5, 5}}};
  unsigned short seed[3] = {1, 2, 3};
  int seen[SLICED + 1] = {0};
  for (int trial = 0; trial < 40; trial++) {
    double vertices[3][4][3];
    for (int cell = 0; cell < 3; cell++)
      for (int d = 0; d < 3; d++) {
        const double middle = 2 * erand48(seed) - 1;
        for (int k = 0; k < 4; k++) vertices[cell][k][d] = middle + sizes[cell] * (corners[k][d] + erand48(seed) - 0.5);
      }
    seen[read_at(&m, (const double *)vertices, 12, NULL, false)]++;
  }
  CHECK(seen[REFUSED] >= 5 && seen[SLICED] >= 5 && seen[WHOLE] == 0);
}

static void check_small_meshes(void) {
  const small_mesh pair = {2, {{0, 1, 2, 3}, {2, 1, 0, 4}, {0, 1, 2, 5}}, {{0, 1, 5, 5}, {0, 5, 5, 1}, {0, 5, 5, 5}}};
  CHECK(read_small(&pair, NULL, false) == SLICED);
  CHECK(read_small(&pair, NULL, true) == REFUSED);
  CHECK(read_small(&pair, &(boundary_rule){"7", BOUNDARY_ABSORBING, "c.yaml", 1}, false) == REFUSED);
  small_mesh m = pair;
  m.cells = 3;
  m.codes[2][0] = 5;
  CHECK(read_small(&m, &(boundary_rule){"5", BOUNDARY_ABSORBING, "c.yaml", 1}, false) == REFUSED);
  m = (small_mesh){3, {{0, 1, 2, 5}, {0, 1, 2, 3}, {2, 1, 0, 4}}, {{5, 5, 5, 5}, {0, 5, 5, 5}, {0, 5, 5, 5}}};
  CHECK(read_small(&m, &(boundary_rule){"5", BOUNDARY_ABSORBING, "c.yaml", 1}, false) == REFUSED);
  static const int32_t apexes[] = {5, 11, -1, 1}; /* On the other cell's side, missing twice, and flat. */
  for (int i = 0; i < 4; i++) {
    m = pair;
    m.connect[1][3] = apexes[i];
    CHECK(read_small(&m, NULL, false) == REFUSED);
  }
  for (int32_t apex = 4; apex <= 5; apex++) { /* Not joined, and then overlapping. */
    m = (small_mesh){2, {{0, 1, 2, 3}, {0, 1, 6, apex}}, {{5, 5, 5, 5}, {5, 5, 5, 5}}};
    CHECK(read_small(&m, NULL, false) == REFUSED);
  }
  m = (small_mesh){2, {{0, 1, 2, 3}, {7, 8, 9, 10}}, {{5, 5, 5, 5}, {5, 5, 5, 5}}};
  CHECK(read_small(&m, NULL, false) == REFUSED);
  m.connect[0][3] = 4; /* Now they lie apart, and see each other. */
  CHECK(read_small(&m, NULL, false) == SLICED);
  m = pair;
  m.codes[1][0] = 3; /* A fault, which only one of its cells knows of. */
  CHECK(read_small(&m, NULL, false) == REFUSED);
  CHECK(read_small(&m, &(boundary_rule){"3", BOUNDARY_NONE, "c.yaml", 1}, false) == SLICED);
  m.codes[0][0] = 65;
  CHECK(read_small(&m, NULL, false) == REFUSED && strstr(err.message, "only one of its two cells") != NULL);
  m.codes[1][0] = 65;
  CHECK(read_small(&m, NULL, false) == SLICED);
  m.codes[0][1] = 2;
  CHECK(read_small(&m, NULL, false) == SLICED);
  m.codes[0][1] = 65; /* On an outer face too. */
  CHECK(read_small(&m, NULL, false) == REFUSED);
  m = pair;
  m.codes[1][2] = 0;
  CHECK(read_small(&m, NULL, false) == REFUSED);
  CHECK(read_small(&m, &(boundary_rule){"untagged", BOUNDARY_FREE_SURFACE, "c.yaml", 1}, false) == SLICED);
  m.codes[1][2] = 6;
  CHECK(read_small(&m, NULL, false) == REFUSED);
}

void check_all(comm *ranks) {
  world = ranks;
  CHECK(world->size > 1);
  CHECK(read_both_ways(HILL, NULL) == SLICED);
  CHECK(read_both_ways(SOURCE_DIR "/meshes/hill.xdmf", NULL) == SLICED);
  CHECK(read_both_ways(SOURCE_DIR "/meshes/hill.msh", NULL) == WHOLE);
  CHECK(read_both_ways(SOURCE_DIR "/meshes/periodic_cube.msh", NULL) == WHOLE);
  CHECK(read_both_ways(SOURCE_DIR "/meshes/hill.geo", NULL) == REFUSED);
  check_small_meshes();
  check_scattered_cells();
}
