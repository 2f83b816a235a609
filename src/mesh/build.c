#include "mesh/build.h"

#include "base/alloc.h"
#include "mesh/geometry.h"
#include "mesh/periodic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No run needs less, whatever its order and precision. */
static const double LEAST_BYTES_PER_CELL = 256;

/* A cell is flat if its inradius is below this share of its length. */
static const double FLATNESS = 1e-10;

status mesh_check_sliced_size(const comm *ranks, double cell_count, double vertex_count, const char *remedy,
                              error *err) {
  if (!(cell_count <= (double)MAX_MESH_CELLS))
    return fail(err, BAD_INPUT, "%.4g cells are more than the limit of %.0f; %s", cell_count, (double)MAX_MESH_CELLS,
                remedy);
  if (cell_count / comm_size(ranks) > MAX_LOCAL_CELLS)
    return fail(err, BAD_INPUT, "%.4g cells are more than the limit of %d for one rank; %s", cell_count,
                MAX_LOCAL_CELLS, remedy);
  if (!(vertex_count <= INT32_MAX))
    return fail(err, BAD_INPUT, "%.4g vertices are more than the limit of %d; %s", vertex_count, INT32_MAX, remedy);

  const double share = (double)comm_node_size(ranks) / comm_size(ranks);
  const double bytes = share * (cell_count * LEAST_BYTES_PER_CELL + vertex_count * sizeof(double[3]));
  const double machine = (double)alloc_machine_bytes();
  if (bytes > machine)
    return fail(err, BAD_INPUT,
                "%.0f cells and %.0f vertices need over %.1f GB of memory, and this machine has %.1f; %s", cell_count,
                vertex_count, bytes / 1e9, machine / 1e9, remedy);
  return OK;
}

status mesh_check_size(double cell_count, double vertex_count, const char *remedy, error *err) {
  return mesh_check_sliced_size(NULL, cell_count, vertex_count, remedy, err);
}

status mesh_check_run(double cell_count, double bytes, double room, const char *remedy, error *err) {
  if (room == 0 || bytes <= room) return OK;
  return fail(err, BAD_INPUT,
              "this run needs at least %.3g GB of memory for %.3g cells or more, and has room for %.3g GB; use %s, a "
              "lower order, single precision or more memory; --check gives the whole figure",
              bytes / 1e9, cell_count, room / 1e9, remedy);
}

status mesh_allocate(mesh *m, local_index cell_count, local_index vertex_count, error *err) {
  *m = (mesh){.cell_count = cell_count,
              .vertex_count = vertex_count,
              .vertices = alloc_array(vertex_count, sizeof *m->vertices),
              .cells = alloc_array(cell_count, sizeof *m->cells),
              .group = alloc_array(cell_count, sizeof *m->group)};
  return m->vertices && m->cells && m->group ? OK : fail_memory(err);
}

void mesh_sort_vertices(local_index *vertices, int count) {
  for (int i = 1; i < count; i++)
    for (int j = i; j > 0 && vertices[j] < vertices[j - 1]; j--) {
      const local_index lower = vertices[j];
      vertices[j] = vertices[j - 1];
      vertices[j - 1] = lower;
    }
}

static status check_cell(const mesh *m, local_index cell, error *err) {
  for (int k = 0; k < 4; k++) {
    const local_index v = m->cells[cell][k];
    if (v < 0 || v >= m->vertex_count)
      return fail(err, BAD_INPUT, "cell %d names vertex %d, but they run from 0 to %d; write the mesh again", cell, v,
                  m->vertex_count - 1);
    const double *p = m->vertices[v];
    if (!isfinite(p[0]) || !isfinite(p[1]) || !isfinite(p[2]))
      return fail(err, BAD_INPUT,
                  "a vertex of cell %d is at " POINT_FORMAT ", which is not finite; write the mesh again", cell,
                  POINT_VALUES(p));
  }
  const bounds box = mesh_cell_bounds(m, cell);
  if (mesh_cell_geometry(m, cell).inradius > FLATNESS * bounds_longest_side(&box) + bounds_rounding(&box)) return OK;
  double center[3];
  mesh_cell_center(m, cell, center);
  return fail(err, BAD_INPUT,
              "the cell at " POINT_FORMAT " is flat: it has no volume; mesh again without it (in Gmsh, set "
              "Mesh.Optimize = 1)",
              POINT_VALUES(center));
}

/* Sides are kept in one bucket for each first vertex, so only short runs are ever sorted. */
typedef struct bucket_entry {
  local_index second, third, side;
} bucket_entry;

static int compare_entries(const void *left, const void *right) {
  const bucket_entry *a = left, *b = right;
  return a->second != b->second ? a->second - b->second : a->third - b->third;
}

/* Afterwards bucket v ends before end[v], where the next one starts. */
static void fill_buckets(const mesh *m, local_index *end, bucket_entry *entries) {
  local_index v[3], total = 0;
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    mesh_side_vertices(m, side, v);
    end[v[0]]++;
  }
  for (local_index vertex = 0; vertex < m->vertex_count; vertex++) {
    total += end[vertex];
    end[vertex] = total - end[vertex];
  }
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    mesh_side_vertices(m, side, v);
    entries[end[v[0]]++] = (bucket_entry){v[1], v[2], side};
  }
}

static status refuse_face(const mesh *m, local_index side, const char *cause, error *err) {
  double center[3];
  mesh_side_center(m, side, center);
  return fail(err, BAD_INPUT,
              "the face at " POINT_FORMAT " %s; put each volume in one physical group only, and cut volumes that "
              "overlap (in Gmsh, with BooleanFragments)",
              POINT_VALUES(center), cause);
}

static status pair_bucket(mesh *m, const bool *positive, bucket_entry *entries, local_index count, error *err) {
  qsort(entries, (size_t)count, sizeof *entries, compare_entries);
  for (local_index i = 0; i + 1 < count; i++) {
    if (compare_entries(&entries[i], &entries[i + 1]) != 0) continue;
    const local_index a = entries[i].side;
    const local_index b = entries[i + 1].side;
    if (i + 2 < count && compare_entries(&entries[i], &entries[i + 2]) == 0)
      return refuse_face(m, a, "is shared by more than two cells", err);
    if (mesh_half_space(positive[a / CELL_FACES], a) == mesh_half_space(positive[b / CELL_FACES], b))
      return refuse_face(m, a, "has both its cells on the same side, so they overlap", err);
    mesh_pair_sides(m, a, b);
  }
  return OK;
}

status mesh_connect(mesh *m, error *err) {
  if (m->cell_count < 1) return fail(err, BAD_INPUT, "the mesh has no cells; mesh its volume with tetrahedra");
  m->neighbour_side = alloc_array(m->cell_count, sizeof *m->neighbour_side);
  m->boundary = alloc_array(m->cell_count, sizeof *m->boundary);
  bool *positive = alloc_array(m->cell_count, sizeof *positive);
  local_index *end = alloc_array(m->vertex_count, sizeof *end);
  bucket_entry *entries = alloc_array((int64_t)CELL_FACES * m->cell_count, sizeof *entries);
  status st = m->neighbour_side && m->boundary && positive && end && entries ? OK : fail_memory(err);
  if (st != OK) goto done;

  for (local_index cell = 0; cell < m->cell_count; cell++) {
    mesh_sort_vertices(m->cells[cell], 4);
    st = check_cell(m, cell, err);
    if (st != OK) goto done;
    positive[cell] = mesh_cell_signed_volume(m, cell) > 0;
    for (int f = 0; f < CELL_FACES; f++) m->neighbour_side[cell][f] = NO_SIDE;
  }
  fill_buckets(m, end, entries);
  for (local_index vertex = 0, start = 0; vertex < m->vertex_count && st == OK; start = end[vertex++])
    st = pair_bucket(m, positive, entries + start, end[vertex] - start, err);
done:
  free(positive);
  free(end);
  free(entries);
  return st;
}

status mesh_allocate_rows(mesh *m, local_index cell_count, local_index vertex_count, error *err) {
  const status st = mesh_allocate(m, cell_count, vertex_count, err);
  m->boundary = alloc_array(cell_count, sizeof *m->boundary);
  return m->boundary != NULL ? st : fail_memory(err);
}

/* A face goes with the vertex opposite it. */
void mesh_sort_rows(mesh *m) {
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    local_index *vertex = m->cells[cell];
    uint8_t sorted[CELL_FACES] = {0};
    for (int k = 0; k < 4; k++)
      sorted[(vertex[0] < vertex[k]) + (vertex[1] < vertex[k]) + (vertex[2] < vertex[k]) + (vertex[3] < vertex[k])] =
          m->boundary[cell][k];
    memcpy(m->boundary[cell], sorted, sizeof sorted);
    mesh_sort_vertices(vertex, 4);
  }
}

status mesh_connect_rows(mesh *m, error *err) {
  mesh_sort_rows(m);
  uint8_t(*given)[CELL_FACES] = m->boundary;
  m->boundary = NULL;
  const status st = mesh_connect(m, err);
  free(m->boundary);
  m->boundary = given;
  return st == OK ? mesh_join_periodic(m, err) : st;
}

status mesh_drop_unused_vertices(mesh *m, error *err) {
  local_index *number = alloc_array(m->vertex_count, sizeof *number);
  local_index count = 0;
  if (!number) return fail_memory(err);
  for (local_index cell = 0; cell < m->cell_count; cell++)
    for (int k = 0; k < 4; k++) number[m->cells[cell][k]] = 1;
  for (local_index vertex = 0; vertex < m->vertex_count; vertex++) {
    if (number[vertex] == 0) continue;
    for (int axis = 0; axis < 3; axis++) m->vertices[count][axis] = m->vertices[vertex][axis];
    number[vertex] = count++;
  }
  for (local_index cell = 0; cell < m->cell_count; cell++)
    for (int k = 0; k < 4; k++) m->cells[cell][k] = number[m->cells[cell][k]];
  m->vertex_count = count;
  free(number);
  return OK;
}
