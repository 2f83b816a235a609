/* Orders and starts that no rule would choose, so that a few cells have faces of every kind. */
#pragma once

#include "term_data.h"

#include "lts/schedule.h"
#include "lts/starts.h"
#include "mesh/mesh.h"

/* Gives each cell but the sources' the problem's order or one of the `lower` ones, at random. The caller frees *out. */
static inline status mix_orders(problem *p, unsigned lower, uint8_t **out, error *err) {
  uint8_t *orders = *out = alloc_array(p->mesh->cell_count, sizeof *orders);
  if (orders == NULL) return fail_memory(err);
  p->orders = orders;
  p->lower_orders = lower;
  unsigned short seed[3] = {6, 2, 8};
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    while (!problem_has_order(p, orders[cell])) orders[cell] = (uint8_t)(erand48(seed) * (p->order + 1));
  }
  for (int64_t i = 0; i < sources_of(p)->count; i++) orders[sources_of(p)->items[i].place.cell] = (uint8_t)p->order;
  return OK;
}

/* Lets each cell but the sources' start at random in the first half of the run, which is after the waves have come. */
static inline status delay_starts(const problem *p, lts_clusters *c, error *err) {
  const lts_cells cells = {.count = p->mesh->cell_count, .neighbour_side = p->mesh->neighbour_side[0]};
  double *latest = alloc_array(cells.count, sizeof *latest);
  if (latest == NULL) return fail_memory(err);
  unsigned short seed[3] = {3, 1, 8};
  for (local_index cell = 0; cell < cells.count; cell++)
    latest[cell] = erand48(seed) * (double)(lts_sync_tick(c, p->end_time) + lts_sync_period(c)) / 2;
  for (int64_t i = 0; i < sources_of(p)->count; i++) latest[sources_of(p)->items[i].place.cell] = 0;
  const status st = lts_set_starts(&cells, latest, c, err);
  free(latest);
  return st;
}
