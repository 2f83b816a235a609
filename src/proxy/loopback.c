#include "proxy/loopback.h"

#include "base/alloc.h"
#include "physics/material.h"
#include "solver/steps.h"

#include <stdlib.h>
#include <string.h>

bool loopback_cuts_periodic(const mesh *m, local_index side) { return mesh_boundary(m, side) == BOUNDARY_PERIODIC; }

static bool has_ghost(const mesh *m, face_choice *is_cut, local_index side) {
  return mesh_neighbour_side(m, side) != NO_SIDE && is_cut(m, side);
}

static status allocate(const mesh *whole, int64_t ghosts, bool has_starts, loopback *l, error *err) {
  const int64_t all = whole->cell_count + ghosts;
  if (all > MAX_LOCAL_CELLS) return fail(err, BAD_INPUT, "too many cells to exchange with itself; use fewer");
  l->mesh = *whole;
  l->mesh.neighbour_side = alloc_array(whole->cell_count, sizeof *l->mesh.neighbour_side);
  l->mesh.owner = alloc_array(ghosts, sizeof *l->mesh.owner);
  l->mesh.group = alloc_array(all, sizeof *l->mesh.group);
  l->mesh.id = alloc_array(all, sizeof *l->mesh.id);
  l->materials = alloc_array(all, sizeof *l->materials);
  l->clusters.of_cell = alloc_array(all, sizeof *l->clusters.of_cell);
  l->problem.orders = l->orders = alloc_array(all, sizeof *l->orders);
  if (has_starts) l->clusters.start = alloc_array(all, sizeof *l->clusters.start);
  if (l->orders == NULL || (has_starts && l->clusters.start == NULL)) return fail_memory(err);
  const bool ok = l->mesh.neighbour_side != NULL && l->mesh.owner != NULL && l->mesh.group != NULL &&
                  l->mesh.id != NULL && l->materials != NULL && l->clusters.of_cell != NULL;
  return ok ? OK : fail_memory(err);
}

static void copy_cell(const problem *whole, const lts_clusters *c, local_index from, local_index to, loopback *l) {
  l->mesh.id[to] = from;
  l->mesh.group[to] = whole->mesh->group[from];
  l->materials[to] = whole->materials[from];
  l->clusters.of_cell[to] = c->of_cell[from];
  l->orders[to] = (uint8_t)problem_order_of(whole, from);
  if (l->clusters.start != NULL) l->clusters.start[to] = lts_start(c, from);
}

/* The ghosts of a face's two sides get the owners 0 and 1, which makes two links with the same faces in one order. */
static status cut(const problem *whole, const lts_clusters *c, face_choice *is_cut, loopback *l, error *err) {
  const mesh *m = whole->mesh;
  int64_t ghosts = 0;
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) ghosts += has_ghost(m, is_cut, side);
  l->clusters = *c;
  l->clusters.of_cell = NULL;
  l->clusters.start = NULL;
  const status st = allocate(m, ghosts, c->start != NULL, l, err);
  if (st != OK) return st;
  memcpy(l->mesh.neighbour_side, m->neighbour_side, (size_t)m->cell_count * sizeof *m->neighbour_side);
  for (local_index cell = 0; cell < m->cell_count; cell++) copy_cell(whole, c, cell, cell, l);
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    if (!has_ghost(m, is_cut, side)) continue;
    const local_index neighbour_side = mesh_neighbour_side(m, side);
    const local_index ghost = m->cell_count + l->mesh.ghost_count;
    copy_cell(whole, c, neighbour_side / CELL_FACES, ghost, l);
    l->mesh.owner[l->mesh.ghost_count++] = side < neighbour_side;
    l->mesh.neighbour_side[side / CELL_FACES][side % CELL_FACES] = CELL_FACES * ghost + neighbour_side % CELL_FACES;
  }
  return OK;
}

status loopback_create(const problem *whole, face_choice *is_cut, loopback *out, error *err) {
  *out = (loopback){.problem = *whole};
  lts_clusters found = {0};
  status st = whole->clusters == NULL ? problem_clusters(whole, &found, err) : OK;
  if (st == OK) st = cut(whole, whole->clusters != NULL ? whole->clusters : &found, is_cut, out, err);
  lts_clusters_free(&found);
  out->problem.mesh = &out->mesh;
  out->problem.materials = out->materials;
  out->problem.clusters = &out->clusters;
  return st;
}

void loopback_free(loopback *l) {
  free(l->mesh.neighbour_side);
  free(l->mesh.owner);
  free(l->mesh.group);
  free(l->mesh.id);
  free(l->materials);
  free(l->orders);
  lts_clusters_free(&l->clusters);
  *l = (loopback){0};
}
