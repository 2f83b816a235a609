/* Turns slices into parts. */
#include "mesh/slice.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

/* A rank sends this many cells at a time, so that one with the whole mesh needs little more memory. */
enum { CELLS_AT_ONCE = 1 << 13 };

/* A cell with all that it needs on another rank. */
typedef struct packed_cell {
  global_id id, vertices[4], neighbour_side[CELL_FACES];
  double positions[4][3];
  int32_t group;
  uint8_t boundary[CELL_FACES];
} packed_cell;

typedef struct arrivals {
  packed_cell *cells;
  int64_t count, capacity;
} arrivals;

static packed_cell pack(const mesh_slice *s, global_id first, local_index cell) {
  packed_cell p = {.id = first + cell, .group = s->mesh.group[cell]};
  for (int k = 0; k < 4; k++) {
    const local_index v = s->mesh.cells[cell][k];
    p.vertices[k] = s->vertex_id != NULL ? s->vertex_id[v] : v;
    memcpy(p.positions[k], s->mesh.vertices[v], sizeof p.positions[k]);
    p.neighbour_side[k] = slice_neighbour_side(s, cell, k);
    p.boundary[k] = s->mesh.boundary[cell][k];
  }
  return p;
}

static status keep(const comm_received *received, arrivals *a, error *err) {
  packed_cell *cells = alloc_grow(a->cells, &a->capacity, a->count + received->count, sizeof *cells);
  if (cells == NULL) return fail_memory(err);
  memcpy(cells + a->count, received->items, (size_t)received->count * sizeof *cells);
  a->cells = cells;
  a->count += received->count;
  return OK;
}

static status send_cells(const comm *ranks, const mesh_slice *s, const int32_t *owner, arrivals *out, error *err) {
  const local_index own = s->mesh.cell_count;
  const int64_t longest = comm_reduce_integer(ranks, COMM_MAX, own);
  packed_cell *batch = alloc_array(CELLS_AT_ONCE, sizeof *batch);
  status st = comm_agree(ranks, batch != NULL ? OK : fail_memory(err), err);
  for (local_index round = 0, sent = 0; round < longest && st == OK; round += CELLS_AT_ONCE) {
    const local_index count = min_int(own - sent, CELLS_AT_ONCE);
    for (local_index i = 0; i < count; i++) batch[i] = pack(s, s->starts[comm_rank(ranks)], sent + i);
    comm_received received = {0};
    st = comm_route(ranks, batch, owner + sent, count, sizeof *batch, &received, err);
    if (st == OK) st = comm_agree(ranks, keep(&received, out, err), err);
    comm_received_free(&received);
    sent += count;
  }
  free(batch);
  return st;
}

/* Fills in `id`: the cells', then those of their neighbours elsewhere. */
static status number_cells(const arrivals *a, mesh *part, error *err) {
  part->id = alloc_array((1 + CELL_FACES) * a->count, sizeof *part->id);
  if (part->id == NULL) return fail_memory(err);
  for (int64_t i = 0; i < a->count; i++) part->id[i] = a->cells[i].id;
  ids_sort(part->id, a->count);
  global_id *ghosts = part->id + a->count;
  int64_t count = 0;
  for (int64_t i = 0; i < a->count; i++)
    for (int f = 0; f < CELL_FACES; f++) {
      const global_id neighbour_side = a->cells[i].neighbour_side[f];
      if (neighbour_side != NO_SIDE && ids_find(part->id, a->count, neighbour_side / CELL_FACES) < 0)
        ghosts[count++] = neighbour_side / CELL_FACES;
    }
  part->ghost_count = (local_index)ids_sort(ghosts, count);
  return OK;
}

static local_index local_neighbour_side(const mesh *part, global_id neighbour_side) {
  if (neighbour_side == NO_SIDE) return NO_SIDE;
  local_index cell = ids_find(part->id, part->cell_count, neighbour_side / CELL_FACES);
  if (cell < 0)
    cell = part->cell_count + ids_find(part->id + part->cell_count, part->ghost_count, neighbour_side / CELL_FACES);
  return CELL_FACES * cell + (local_index)(neighbour_side % CELL_FACES);
}

static void unpack(const packed_cell *p, const global_id *vertex_id, mesh *part) {
  const local_index cell = ids_find(part->id, part->cell_count, p->id);
  part->group[cell] = p->group;
  for (int k = 0; k < 4; k++) {
    const local_index v = ids_find(vertex_id, part->vertex_count, p->vertices[k]);
    part->cells[cell][k] = v;
    memcpy(part->vertices[v], p->positions[k], sizeof p->positions[k]);
    part->neighbour_side[cell][k] = local_neighbour_side(part, p->neighbour_side[k]);
    part->boundary[cell][k] = p->boundary[k];
  }
}

/* `vertex_id` has room for every corner. */
static status fill_part(const arrivals *a, global_id *vertex_id, mesh *part, error *err) {
  for (int64_t i = 0; i < 4 * a->count; i++) vertex_id[i] = a->cells[i / 4].vertices[i % 4];
  part->vertex_count = (local_index)ids_sort(vertex_id, 4 * a->count);
  part->cell_count = (local_index)a->count;
  part->vertices = alloc_array(part->vertex_count, sizeof *part->vertices);
  part->cells = alloc_array(a->count, sizeof *part->cells);
  part->group = alloc_array(a->count + part->ghost_count, sizeof *part->group);
  part->neighbour_side = alloc_array(a->count, sizeof *part->neighbour_side);
  part->boundary = alloc_array(a->count, sizeof *part->boundary);
  part->owner = alloc_array(part->ghost_count, sizeof *part->owner);
  if (!part->vertices || !part->cells || !part->group || !part->neighbour_side || !part->boundary || !part->owner)
    return fail_memory(err);
  for (int64_t i = 0; i < a->count; i++) unpack(&a->cells[i], vertex_id, part);
  return OK;
}

static status build_part(const arrivals *a, mesh *part, error *err) {
  global_id *vertex_id = alloc_array(4 * a->count, sizeof *vertex_id);
  status st = vertex_id != NULL ? number_cells(a, part, err) : fail_memory(err);
  if (st == OK) st = fill_part(a, vertex_id, part, err);
  free(vertex_id);
  return st;
}

status slice_move(const comm *ranks, const mesh_slice *s, const int32_t *owner, mesh *part, error *err) {
  *part = (mesh){0};
  arrivals a = {0};
  status st = send_cells(ranks, s, owner, &a, err);
  if (st == OK) st = comm_agree(ranks, build_part(&a, part, err), err);
  free(a.cells);
  if (st != OK) return st;
  const global_id *ghosts = part->id + part->cell_count;
  st = runs_fetch(ranks, s->starts, owner, sizeof *owner, ghosts, part->ghost_count, part->owner, err);
  if (st != OK) return st;
  return runs_fetch(ranks, s->starts, s->mesh.group, sizeof *part->group, ghosts, part->ghost_count,
                    part->group + part->cell_count, err);
}

void *slice_move_items(const comm *ranks, const mesh_slice *s, const mesh *part, void *items, size_t item_bytes,
                       status *st, error *err) {
  if (items == NULL || *st != OK) return items;
  const local_index count = part->cell_count;
  char *own = alloc_array(count + part->ghost_count, item_bytes);
  *st = comm_agree(ranks, own != NULL ? OK : fail_memory(err), err);
  if (*st == OK) *st = runs_fetch(ranks, s->starts, items, item_bytes, part->id, count, own, err);
  if (*st == OK) {
    *st = runs_fetch(ranks, s->starts, items, item_bytes, part->id + count, part->ghost_count,
                     own + (size_t)count * item_bytes, err);
  }
  free(items);
  return own;
}
