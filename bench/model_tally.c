#include "model_tally.h"

#include "base/alloc.h"
#include "lts/schedule.h"
#include "mesh/partition.h"
#include "physics/material.h"
#include "solver/steps.h"

#include <stdlib.h>

/* What a cell writes for its neighbour at one of its steps. A face between fluids has a pressure, and others a vector.
 */
static double side_bytes(const problem *p, local_index cell, local_index other) {
  const lts_clusters *c = p->clusters;
  const bool fluid = material_is_fluid(&p->materials[cell]) && material_is_fluid(&p->materials[other]);
  const int slots = lts_parts(c->of_cell[cell] > c->of_cell[other] ? LTS_COARSER : LTS_FIRST, c->rate);
  const int reals = slots * (fluid ? 1 : 3) * p->order * (p->order + 1) / 2;
  return reals * (p->precision == PRECISION_SINGLE ? 4.0 : 8.0);
}

/* `linked` has a bit for each cluster that one part sends to another. */
static void add_cell(const problem *p, const int32_t *part_of, local_index cell, uint32_t *linked, tally *t) {
  const int part = part_of[cell];
  const int cluster = p->clusters->of_cell[cell];
  load *own = &t->loads[part][cluster];
  bool on_border = false;
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index neighbour_side = p->mesh->neighbour_side[cell][face];
    const local_index other = neighbour_side / CELL_FACES;
    if (neighbour_side == NO_SIDE || part_of[other] == part) continue;
    on_border = true;
    own->bytes_out += side_bytes(p, cell, other);
    t->loads[part_of[other]][cluster].bytes_in += side_bytes(p, cell, other);
    linked[(int64_t)part * t->parts + part_of[other]] |= UINT32_C(1) << cluster;
  }
  own->work += problem_update_cost(p, problem_order_of(p, cell), &p->materials[cell]);
  if (on_border) own->border_work += problem_update_cost(p, problem_order_of(p, cell), &p->materials[cell]);
}

/* Turns the loads of single clusters into those of all that are due together. */
static void accumulate(const uint32_t *linked, int clusters, tally *t) {
  for (int part = 0; part < t->parts; part++) {
    load *l = t->loads[part];
    for (int other = 0; other < t->parts; other++) {
      const uint32_t senders = linked[(int64_t)part * t->parts + other];
      if (senders != 0) l[__builtin_ctz(senders)].messages++;
    }
    for (int k = 1; k < clusters; k++) {
      l[k].work += l[k - 1].work;
      l[k].border_work += l[k - 1].border_work;
      l[k].bytes_out += l[k - 1].bytes_out;
      l[k].bytes_in += l[k - 1].bytes_in;
      l[k].messages += l[k - 1].messages;
    }
  }
}

status tally_parts(const problem *p, int parts, tally *out, error *err) {
  const local_index count = p->mesh->cell_count;
  float *cost = alloc_array(count, sizeof *cost);
  int32_t *part_of = alloc_array(count, sizeof *part_of);
  uint32_t *linked = alloc_array((int64_t)parts * parts, sizeof *linked);
  *out = (tally){parts, alloc_array(parts, sizeof *out->loads)};
  status st = cost != NULL && part_of != NULL && linked != NULL && out->loads != NULL ? OK : fail_memory(err);
  if (st == OK) {
    for (local_index cell = 0; cell < count; cell++)
      cost[cell] = problem_update_cost(p, problem_order_of(p, cell), &p->materials[cell]);
    const lts_cells cells = {.count = count, .neighbour_side = p->mesh->neighbour_side[0], .cost = cost};
    st = partition_cells(&cells, p->clusters, parts, part_of, err);
  }
  if (st == OK) {
    for (local_index cell = 0; cell < count; cell++) add_cell(p, part_of, cell, linked, out);
    accumulate(linked, p->clusters->count, out);
  }
  free(linked);
  free(part_of);
  free(cost);
  return st;
}
