#include "physics/sponge.h"

#include "base/alloc.h"
#include "mesh/triangles.h"
#include "solver/domain/terms.h"

#include <stdlib.h>

box_side sponge_side_of(const mesh *m, local_index side) {
  const cell_geometry g = mesh_cell_geometry(m, side / CELL_FACES);
  const double *normal = g.normal[side % CELL_FACES];
  int axis = 0;
  for (int d = 1; d < 3; d++) {
    /* The margin keeps a wall at 45 degrees in one piece. */
    if (fabs(normal[d]) > fabs(normal[axis]) + 1e-6) axis = d;
  }
  return (box_side)(2 * axis + (normal[axis] > 0));
}

/* Counts them, and lists them unless `out` is NULL. */
static int64_t list_faces(const mesh *m, const sponge *layer, triangle *out) {
  int64_t count = 0;
  for (local_index side = 0; side < m->cell_count * CELL_FACES; side++) {
    if (mesh_boundary(m, side) != BOUNDARY_ABSORBING) continue;
    if (!layer->sides[sponge_side_of(m, side)]) continue;
    if (out != NULL) out[count] = triangle_of_side(m, side);
    count++;
  }
  return count;
}

/* Gives every rank the faces of all. Release *all after a failure too. */
static status share_faces(const problem *p, const sponge *layer, triangle **all, int64_t *total, error *err) {
  const int64_t count = list_faces(p->mesh, layer, NULL);
  *total = comm_reduce_integer(p->ranks, COMM_SUM, count);
  *all = alloc_array(*total, sizeof **all);
  status st = comm_agree(p->ranks, *all != NULL ? OK : fail_memory(err), err);
  if (st != OK) return st;
  list_faces(p->mesh, layer, *all);
  comm_received gathered = {0};
  st = comm_gather(p->ranks, *all, count, sizeof **all, &gathered, err);
  for (int64_t i = 0; i < gathered.count; i++) (*all)[i] = ((const triangle *)gathered.items)[i];
  if (st == OK) comm_broadcast(p->ranks, 0, *all, (size_t)*total * sizeof **all);
  comm_received_free(&gathered);
  return st;
}

static double thickness_in(const sponge *layer, const material *m) {
  return material_is_fluid(m) ? layer->fluid_thickness : layer->thickness;
}

/* The 3 makes the integral of rate / vp the strength. */
double sponge_top_rate(const sponge *layer, const material *m) {
  return 3 * layer->strength * material_vp(m) / thickness_in(layer, m);
}

static double rate_of(const problem *p, const sponge *layer, const triangle_tree *faces, local_index cell) {
  const material *m = &p->materials[cell];
  const double thickness = thickness_in(layer, m);
  double center[3];
  mesh_cell_center(p->mesh, cell, center);
  const double distance = triangle_tree_distance(faces, center, thickness);
  if (distance >= thickness) return 0;
  const double depth = 1 - distance / thickness;
  return sponge_top_rate(layer, m) * depth * depth;
}

status sponge_rates(const problem *p, const sponge *layer, double *rates, error *err) {
  triangle *all = NULL;
  int64_t count = 0;
  triangle_tree faces = {0};
  status st = share_faces(p, layer, &all, &count, err);
  if (st == OK) st = comm_agree(p->ranks, triangle_tree_create(all, count, &faces, err), err);
  if (st == OK) {
#pragma omp parallel for schedule(dynamic, 256)
    for (local_index cell = 0; cell < p->mesh->cell_count; cell++) rates[cell] = rate_of(p, layer, &faces, cell);
  }
  triangle_tree_free(&faces);
  free(all);
  return st;
}

static double damping_rate(const void *rates, local_index cell) { return ((const double *)rates)[cell]; }

static void fill(const active_term *t, local_index cell) {
  const double loss = -expm1(-damping_rate(t->data, cell) * term_split_time(t, cell));
  term_put(t, "sponge_damping", cell, &loss);
}

static void damp_reading(const active_term *t, local_index cell, double share, double *q) {
  const double survival = exp(-damping_rate(t->data, cell) * share * domain_step(t->domain, cell));
  for (int n = 0; n < COMPONENTS * domain_rows(t->domain, cell); n++) q[n] *= survival;
}

const term sponge_term = {
    .name = "sponge",
    .list = "sponge",
    .count_entries = term_count_positive,
    .fill = fill,
    .is_split = true,
    .complete_reading = damp_reading,
    .damping_rate = damping_rate,
};
