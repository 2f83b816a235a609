/* What `auto` chooses, against cases with an evident answer and against an exhaustive search. */
#include "graph.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdbool.h>

/* The cost model, cell by cell and face by face. */
static double cost_of(const graph *g, int rate, double dt, const uint8_t *of_cell) {
  bool occupied[LTS_MAX_CLUSTERS] = {false};
  double per_tick = g->tick_cost;
  for (int cell = 0; cell < g->count; cell++) {
    double update = 1;
    for (int side = CELL_FACES * cell; side < CELL_FACES * (cell + 1); side++)
      if (g->neighbour_side[side] != NO_SIDE && of_cell[g->neighbour_side[side] / CELL_FACES] < of_cell[cell])
        update += 0.06 + 0.05 * rate;
    per_tick += (update * g->cost[cell] + (occupied[of_cell[cell]] ? 0 : 4)) / pow(rate, of_cell[cell]);
    occupied[of_cell[cell]] = true;
  }
  return per_tick / dt;
}

static double cheapest_at(const graph *g, int rate, double dt) {
  uint8_t of_cell[GRAPH_CELLS];
  double cheapest = INFINITY;
  const int most = graph_plain_clusters(g, rate, dt, LTS_MAX_CLUSTERS, of_cell);
  for (int count = most; count > 0; count--) {
    for (int cell = 0; cell < g->count; cell++)
      if (of_cell[cell] == count) of_cell[cell]--;
    cheapest = fmin(cheapest, cost_of(g, rate, dt, of_cell));
  }
  return cheapest;
}

/* The best base step puts some cell exactly at its limit, so trying each cell's is exhaustive. */
static double cheapest_of_all(const graph *g) {
  const double smallest = graph_smallest_limit(g);
  double cheapest = cheapest_at(g, 1, smallest);
  for (int rate = 2; rate <= 5; rate++)
    for (int cell = 0; cell < g->count; cell++) {
      double dt = g->limit[cell];
      while (dt > smallest) dt /= rate;
      cheapest = fmin(cheapest, cheapest_at(g, rate, dt));
    }
  return cheapest;
}

static double chosen_cost(const graph *g, lts_request request) {
  lts_clusters c = graph_cluster(g, request);
  const double cost = cost_of(g, c.rate, c.dt, c.of_cell);
  lts_clusters_free(&c);
  return cost;
}

Test(cost, auto_is_within_a_rung_of_an_exhaustive_search) {
  for (uint64_t seed = 0; seed < 8; seed++) {
    graph g = graph_random(seed, pow(2, (double)seed + 1));
    g.tick_cost = seed % 2 == 0 ? 0 : 30;
    const double ratio = chosen_cost(&g, (lts_request){0}) / cheapest_of_all(&g);
    cr_expect(ratio > 1 - 1e-9 && ratio < pow(5, 1.0 / 64), "seed %d: %.4f times the least cost", (int)seed, ratio);
  }
}

Test(cost, with_dt_fixed_auto_finds_the_cheapest_rate_and_count) {
  for (uint64_t seed = 0; seed < 40; seed++) {
    const graph g = graph_random(seed, 1 + (double)(seed * seed));
    const double dt = graph_smallest_limit(&g);
    double cheapest = INFINITY;
    for (int rate = 1; rate <= 5; rate++) cheapest = fmin(cheapest, cheapest_at(&g, rate, dt));
    cr_expect_float_eq(chosen_cost(&g, (lts_request){.dt = dt}), cheapest, 1e-12 * cheapest, "seed %d", (int)seed);
  }
}

/* A row of `small` cells with a limit of 1, then all the others with a limit of `large`. */
static graph two_sizes(int small, double large) {
  double limits[GRAPH_CELLS];
  for (int cell = 0; cell < GRAPH_CELLS; cell++) limits[cell] = cell < small ? 1 : large;
  return graph_chain(GRAPH_CELLS, limits);
}

static void expect_choice(graph g, lts_request request, int rate, int count, double dt) {
  lts_clusters c = graph_cluster(&g, request);
  cr_expect(c.rate == rate && c.count == count && fabs(c.dt - dt) < 1e-14,
            "chose rate %d, %d clusters and dt %.15g, not %d, %d and %g", c.rate, c.count, c.dt, rate, count, dt);
  lts_clusters_free(&c);
}

Test(cost, the_rate_follows_the_ratio_of_sizes) {
  for (int ratio = 2; ratio <= 5; ratio++) expect_choice(two_sizes(50, ratio), (lts_request){0}, ratio, 2, 1);
}

Test(cost, a_shorter_base_step_lets_most_cells_step_twice_as_far) {
  expect_choice(two_sizes(10, 1.9), (lts_request){0}, 2, 2, 0.95);
  expect_choice(two_sizes(10, 1.9), (lts_request){.rate = 2, .dt = LTS_AUTO}, 2, 2, 0.95);
  expect_choice(two_sizes(10, 1.9), (lts_request){.rate = 2}, 1, 1, 1);
}

Test(cost, dear_ticks_forbid_a_shorter_base_step) {
  graph g = two_sizes(10, 1.9);
  g.tick_cost = 1e4;
  expect_choice(g, (lts_request){0}, 1, 1, 1);
}

Test(cost, a_cluster_of_a_few_cells_is_not_worth_its_block) {
  expect_choice(two_sizes(GRAPH_CELLS - 2, 2), (lts_request){0}, 1, 1, 1);
  expect_choice(two_sizes(GRAPH_CELLS - 2, 2), (lts_request){.rate = 2, .clusters = LTS_AUTO}, 1, 1, 1);
  expect_choice(two_sizes(GRAPH_CELLS - 2, 2), (lts_request){.rate = 2}, 2, 2, 1);
}
