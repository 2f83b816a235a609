#include "graph.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static void join(graph *g, local_index a, local_index b) {
  g->neighbour_side[a] = b;
  g->neighbour_side[b] = a;
}

graph graph_chain(local_index count, const double *limits) {
  graph g = {.count = count, .duration = 1e6};
  for (int side = 0; side < GRAPH_SIDES; side++) g.neighbour_side[side] = NO_SIDE;
  for (local_index cell = 0; cell < count; cell++) {
    g.limit[cell] = limits[cell];
    g.cost[cell] = 1;
    if (cell > 0) join(&g, CELL_FACES * cell, CELL_FACES * (cell - 1) + 1);
  }
  return g;
}

graph graph_random(uint64_t seed, double spread) {
  unsigned short state[3] = {0x330e, (unsigned short)seed, (unsigned short)(seed * 40503)};
  double limits[GRAPH_CELLS];
  for (int cell = 0; cell < GRAPH_CELLS; cell++) {
    const double dip = erand48(state) < 0.04 ? erand48(state) : 1;
    limits[cell] = pow(spread, dip * cell / GRAPH_CELLS) * (1 + erand48(state));
  }
  graph g = graph_chain(GRAPH_CELLS, limits);
  for (int cell = 0; cell < GRAPH_CELLS; cell++) {
    const int other = cell + (int)(8 * erand48(state));
    const local_index side = CELL_FACES * cell + 2, neighbour_side = CELL_FACES * other + 3;
    if (other < GRAPH_CELLS && g.neighbour_side[neighbour_side] == NO_SIDE) join(&g, side, neighbour_side);
    if (cell > 0 && erand48(state) < 0.1)
      g.neighbour_side[CELL_FACES * cell] = g.neighbour_side[CELL_FACES * (cell - 1) + 1] = NO_SIDE;
    g.cost[cell] = erand48(state) < 0.3 ? 0.4F : 1;
  }
  return g;
}

void graph_tie(graph *g, local_index side) {
  const local_index sides[2] = {side, g->neighbour_side[side]};
  for (int i = 0; i < 2 && sides[1] != NO_SIDE; i++)
    g->tied_faces[sides[i] / CELL_FACES] |= (uint8_t)(1 << sides[i] % CELL_FACES);
}

status graph_try(const graph *g, lts_request request, lts_clusters *out, error *err) {
  const lts_cells cells = {g->count,    g->limit, g->neighbour_side, g->cost, g->tick_cost,
                           g->duration, {0},      g->tied_faces};
  return lts_cluster(&cells, &request, out, err);
}

lts_clusters graph_cluster(const graph *g, lts_request request) {
  lts_clusters c;
  error err;
  cr_assert_eq(graph_try(g, request, &c, &err), OK, "%s", err.message);
  return c;
}

int graph_plain_clusters(const graph *g, int rate, double dt, int most, uint8_t of_cell[GRAPH_CELLS]) {
  for (int cell = 0; cell < g->count; cell++) {
    of_cell[cell] = 0;
    while (rate > 1 && of_cell[cell] + 1 < most && dt * pow(rate, of_cell[cell] + 1) <= g->limit[cell] * (1 + 1e-12))
      of_cell[cell]++;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (int side = 0; side < CELL_FACES * g->count; side++) {
      const bool is_tied = g->tied_faces[side / CELL_FACES] >> side % CELL_FACES & 1;
      if (g->neighbour_side[side] == NO_SIDE ||
          of_cell[side / CELL_FACES] <= of_cell[g->neighbour_side[side] / CELL_FACES] + !is_tied)
        continue;
      of_cell[side / CELL_FACES]--;
      changed = true;
    }
  }
  int top = 0;
  for (int cell = 0; cell < g->count; cell++) top = of_cell[cell] > top ? of_cell[cell] : top;
  return top + 1;
}

double graph_smallest_limit(const graph *g) {
  double smallest = INFINITY;
  for (int cell = 0; cell < g->count; cell++) smallest = fmin(smallest, g->limit[cell]);
  return smallest;
}
