#include "lts/ladder.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

ladder *ladder_create(local_index cells) {
  ladder *l = alloc_array(1, sizeof *l);
  if (l == NULL) return NULL;
  l->rung = alloc_array(cells, sizeof *l->rung);
  if (l->rung != NULL) return l;
  free(l);
  return NULL;
}

static void place_by_limit(ladder *l, const lts_cells *cells, double dt, double smallest) {
  const double scale = l->rate > 1 ? LADDER_RUNGS / log(l->rate) : 0;
  const double origin = log(dt / LTS_SLACK);
  const double skipped = LADDER_RUNGS * floor(fmax(0, scale * (log(smallest) - origin)) / LADDER_RUNGS);
  for (local_index cell = 0; cell < cells->count; cell++) {
    const double rung = scale * (log(cells->limit[cell]) - origin) - skipped;
    l->rung[cell] = (uint16_t)clamp_real(rung, 0, LADDER_HEIGHT - 1);
  }
}

/* A cell lowers its neighbours only into the next cluster, so one pass for each cluster, from the finest up, is
 * enough, and each cell looks at its neighbours once. */
static void lower_neighbours(ladder *l, const lts_cells *cells) {
  local_index left = cells->count;
  for (int cluster = 0; left > 0; cluster++)
    for (local_index cell = 0; cell < cells->count; cell++) {
      if (l->rung[cell] / LADDER_RUNGS != cluster) continue;
      left--;
      const uint16_t highest = (uint16_t)(l->rung[cell] + LADDER_RUNGS);
      for (int face = 0; face < CELL_FACES; face++) {
        const local_index neighbour_side = cells->neighbour_side[CELL_FACES * cell + face];
        if (neighbour_side != NO_SIDE && l->rung[neighbour_side / CELL_FACES] > highest)
          l->rung[neighbour_side / CELL_FACES] = highest;
      }
    }
}

/* Returns whether a ghost or a tie has lowered any cell. */
static bool lower_by_ghosts_and_ties(ladder *l, const lts_cells *cells) {
  bool has_lowered = false;
  if (cells->others.count == 0 && cells->tied_faces == NULL) return false;
  for (local_index side = 0; side < CELL_FACES * cells->count; side++) {
    const int apart = lts_most_apart(cells, side);
    if (apart > 0 && cells->neighbour_side[side] < CELL_FACES * cells->count) continue;
    const uint16_t highest = (uint16_t)(l->rung[cells->neighbour_side[side] / CELL_FACES] + apart * LADDER_RUNGS);
    if (l->rung[side / CELL_FACES] <= highest) continue;
    l->rung[side / CELL_FACES] = highest;
    has_lowered = true;
  }
  return has_lowered;
}

/* Each round settles at least one more cluster, or one more cell of a chain of ties. */
static status lower_on_all_ranks(ladder *l, const lts_cells *cells, error *err) {
  bool has_lowered = true;
  do {
    if (has_lowered) lower_neighbours(l, cells);
    const status st = ghosts_fill(&cells->others, l->rung, sizeof *l->rung, err);
    if (st != OK) return st;
    has_lowered = lower_by_ghosts_and_ties(l, cells);
  } while (comm_reduce_integer(cells->others.ranks, COMM_MAX, has_lowered) != 0);
  return OK;
}

/* A face is a border if a cluster starts above its lower cell's rung and not above its higher cell's. Each face
 * marks the two ends of that range, and a sum from the top down fills it in. */
static void sum_by_rung(ladder *l, const lts_cells *cells) {
  memset(l->sums, 0, sizeof l->sums);
  l->top = 0;
  for (local_index cell = 0; cell < cells->count; cell++) {
    const int rung = l->rung[cell];
    if (rung > l->top) l->top = rung;
    const int64_t cost = lts_whole_cost(cells, cell);
    l->sums[rung].cells++;
    l->sums[rung].cost += cost;
    for (int face = 0; face < CELL_FACES; face++) {
      const local_index neighbour_side = cells->neighbour_side[CELL_FACES * cell + face];
      if (neighbour_side == NO_SIDE || l->rung[neighbour_side / CELL_FACES] >= rung) continue;
      l->sums[rung].border_cost += cost;
      l->sums[l->rung[neighbour_side / CELL_FACES]].border_cost -= cost;
    }
  }
  l->top = (int)comm_reduce_integer(cells->others.ranks, COMM_MAX, l->top);
  const int64_t numbers = (l->top + 1) * (int64_t)(sizeof *l->sums / sizeof(int64_t));
  comm_reduce_integers(cells->others.ranks, COMM_SUM, (int64_t *)l->sums, numbers);
  for (int rung = l->top; rung > 0; rung--) l->sums[rung - 1].border_cost += l->sums[rung].border_cost;
}

status ladder_place_cells(ladder *l, const lts_cells *cells, int rate, double dt, double smallest, error *err) {
  l->rate = rate;
  place_by_limit(l, cells, dt, smallest);
  TRY(lower_on_all_ranks(l, cells, err));
  sum_by_rung(l, cells);
  return OK;
}

void ladder_destroy(ladder *l) {
  if (l != NULL) free(l->rung);
  free(l);
}
