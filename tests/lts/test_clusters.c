/* The rules that every clustering obeys, and the requests that are refused. */
#include "graph.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static void expect_clusters(const graph *g, lts_request request, const char *digits) {
  lts_clusters c = graph_cluster(g, request);
  char found[GRAPH_CELLS + 1] = {0};
  for (int cell = 0; cell < g->count; cell++) found[cell] = (char)('0' + c.of_cell[cell]);
  cr_expect_str_eq(found, digits, "clusters %s, not %s", found, digits);
  lts_clusters_free(&c);
}

Test(clusters, a_small_cell_pulls_its_neighbours_down_one_cluster_at_a_time) {
  const graph g = graph_chain(7, (double[]){20, 20, 20, 1, 1.9, 9, 3});
  expect_clusters(&g, (lts_request){.rate = 2}, "3210011");
  expect_clusters(&g, (lts_request){.rate = 3}, "2210011");
  expect_clusters(&g, (lts_request){.rate = 2, .clusters = 2}, "1110011");
  expect_clusters(&g, (lts_request){.rate = 2, .dt = 0.9}, "3210121");
  expect_clusters(&g, (lts_request){.rate = 1}, "0000000");
}

Test(clusters, tied_cells_share_theirs) {
  graph g = graph_chain(7, (double[]){1, 20, 20, 20, 20, 20, 20});
  graph_tie(&g, CELL_FACES * 2);
  graph_tie(&g, CELL_FACES * 3);
  expect_clusters(&g, (lts_request){.rate = 2}, "0111234");
  lts_clusters c;
  error err;
  const lts_request untied = {.rate = 2, .dt = 1, .of_cell = (uint8_t[]){0, 1, 2, 2, 2, 3, 4}};
  cr_expect(graph_try(&g, untied, &c, &err) == BAD_INPUT && strstr(err.message, "across a fault") != NULL);
}

Test(clusters, speedup_counts_updates) {
  const graph g = graph_chain(4, (double[]){1, 2, 4, 4});
  lts_clusters c = graph_cluster(&g, (lts_request){.rate = 2});
  cr_expect_float_eq(c.speedup, 16.0 / (4 + 2 + 1 + 1), 1e-15);
  lts_clusters_free(&c);
  c = graph_cluster(&g, (lts_request){.rate = 1, .dt = 0.25});
  cr_expect_float_eq(c.speedup, 0.25, 1e-15);
  lts_clusters_free(&c);
}

Test(clusters, a_fixed_rate_gives_the_textbook_clusters) {
  for (int rate = 1; rate <= LTS_MAX_RATE; rate++)
    for (uint64_t seed = 1; seed <= 10; seed++) {
      graph g = graph_random(seed, 3000);
      for (local_index side = 0; side < GRAPH_SIDES && seed % 2 == 0; side += 7) graph_tie(&g, side);
      uint8_t expected[GRAPH_CELLS];
      lts_clusters c = graph_cluster(&g, (lts_request){.rate = rate});
      cr_assert_eq(c.dt, graph_smallest_limit(&g));
      cr_assert_eq(c.count, graph_plain_clusters(&g, rate, c.dt, LTS_MAX_CLUSTERS, expected));
      cr_assert_arr_eq(c.of_cell, expected, sizeof expected, "rate %d, seed %d", rate, (int)seed);
      lts_clusters_free(&c);
    }
}

static void expect_sound(const graph *g, lts_request request) {
  lts_clusters c = graph_cluster(g, request);
  int64_t cells[LTS_MAX_CLUSTERS] = {0};
  int too_long = 0, too_far = 0;
  for (int cell = 0; cell < g->count; cell++) {
    cells[c.of_cell[cell]]++;
    too_long += c.dt * pow(c.rate, c.of_cell[cell]) > g->limit[cell] * (1 + 2e-9);
  }
  for (int side = 0; side < GRAPH_SIDES; side++)
    too_far += g->neighbour_side[side] != NO_SIDE &&
               c.of_cell[side / CELL_FACES] > c.of_cell[g->neighbour_side[side] / CELL_FACES] + 1;
  cr_assert(too_long == 0 && too_far == 0, "%d unstable cells, %d faces across two clusters", too_long, too_far);
  cr_assert_arr_eq(cells, c.cells, sizeof cells);
  cr_assert(cells[0] > 0 && cells[c.count - 1] > 0);
  cr_assert_eq(c.period[c.count - 1], llround(pow(c.rate, c.count - 1)));
  cr_assert_eq(c.count == 1, c.rate == 1);
  if (request.rate > 0 && c.count > 1) cr_assert_eq(c.rate, request.rate);
  if (request.clusters > 0) cr_assert_leq(c.count, request.clusters);
  if (request.dt > 0) cr_assert_eq(c.dt, request.dt);
  const double longest = request.clusters > 0 ? g->duration : g->duration / 10;
  if (c.count > 1) cr_assert_leq(c.dt * (double)c.period[c.count - 1], longest * (1 + 1e-12));
  lts_clusters_free(&c);
}

Test(clusters, every_kind_of_request_gives_stable_graded_clusters_that_fit_the_run) {
  static const int rates[] = {LTS_AUTO, LTS_DEFAULT, 1, 2, 3, 7}, counts[] = {LTS_AUTO, LTS_DEFAULT, 1, 3, 32};
  static const double steps[] = {LTS_AUTO, LTS_DEFAULT, 0.77, 0.01}, durations[] = {0.5, 35, 400, 1e6};
  for (uint64_t seed = 0; seed < 4; seed++) {
    graph g = graph_random(seed, 500);
    g.duration = durations[seed];
    g.tick_cost = (double)seed;
    for (int i = 0; i < 6 * 5 * 4; i++)
      expect_sound(&g, (lts_request){.rate = rates[i % 6], .clusters = counts[i / 6 % 5], .dt = steps[i / 30]});
  }
}

Test(clusters, rounding_does_not_split_cells_of_one_size) {
  for (int rate = 2; rate <= 5; rate++) {
    const double a = 0.1, b = a * rate, c = b * rate, less = 1 - 1e-11, more = 1 + 1e-11;
    const graph uniform = graph_chain(3, (double[]){a * less, a, a * more});
    expect_clusters(&uniform, (lts_request){.rate = rate}, "000");
    expect_clusters(&uniform, (lts_request){.rate = rate, .dt = a / rate}, "000");
    expect_clusters(&uniform, (lts_request){.rate = rate, .dt = a}, "000");
    expect_clusters(&uniform, (lts_request){0}, "000");
    const graph graded = graph_chain(7, (double[]){a, b * less, b, b * more, c * less, c, c * (1 - 1e-7)});
    expect_clusters(&graded, (lts_request){.rate = rate}, "0111221");
  }
}

Test(clusters, a_short_run_has_fewer_clusters) {
  graph g = graph_chain(6, (double[]){1, 2, 4, 8, 16, 32});
  g.duration = 45;
  expect_clusters(&g, (lts_request){.rate = 2}, "012222");
  expect_clusters(&g, (lts_request){.rate = 2, .clusters = 6}, "012345");
  g.duration = 9;
  expect_clusters(&g, (lts_request){.rate = 2}, "000000");
  expect_clusters(&g, (lts_request){.rate = 2, .clusters = 6}, "012333");
}

Test(clusters, limits_of_any_spread_are_taken) {
  graph g = graph_chain(GRAPH_CELLS, (double[GRAPH_CELLS]){0});
  for (int cell = 0; cell < GRAPH_CELLS; cell++) g.limit[cell] = pow(10, cell);
  g.duration = 4e9;
  expect_sound(&g, (lts_request){0});
  expect_sound(&g, (lts_request){.rate = 2, .clusters = LTS_MAX_CLUSTERS});
  expect_sound(&g, (lts_request){.rate = LTS_MAX_RATE, .clusters = LTS_MAX_CLUSTERS, .dt = LTS_AUTO});
}

static void expect_refusal(const graph *g, lts_request request, const char *words) {
  lts_clusters c;
  error err = {{0}};
  cr_expect_eq(graph_try(g, request, &c, &err), BAD_INPUT, "not refused: %s", words);
  cr_expect_not_null(strstr(err.message, words), "\"%s\" lacks \"%s\"", err.message, words);
  cr_expect_null(c.of_cell);
}

Test(clusters, bad_requests_are_refused_with_a_remedy) {
  graph g = graph_chain(2, (double[]){0.5, 2});
  expect_refusal(&g, (lts_request){.rate = LTS_MAX_RATE + 1}, "use 1 to 16");
  expect_refusal(&g, (lts_request){.rate = -2}, "use 1 to 16");
  expect_refusal(&g, (lts_request){.clusters = LTS_MAX_CLUSTERS + 1}, "use 1 to 32");
  expect_refusal(&g, (lts_request){.clusters = -2}, "use 1 to 32");
  expect_refusal(&g, (lts_request){.dt = 0.500001}, "use 0.5 s or less");
  expect_refusal(&g, (lts_request){.dt = -0.1}, "use a positive step");
  expect_refusal(&g, (lts_request){.dt = NAN}, "use a positive step");
  expect_refusal(&g, (lts_request){.dt = 1e-300}, "a larger dt");
  g.duration = 1e300;
  expect_refusal(&g, (lts_request){0}, "an earlier end time");
  g.duration = NAN;
  expect_refusal(&g, (lts_request){0}, "use a positive time");
  static const double bad_limits[] = {0, -1, NAN, INFINITY};
  for (int i = 0; i < 4; i++) {
    g.limit[1] = bad_limits[i];
    expect_refusal(&g, (lts_request){0}, "cell 1 ");
  }
  g.count = 0;
  expect_refusal(&g, (lts_request){0}, "no cells");
}

Test(clusters, given_clusters_are_kept_if_they_are_sound) {
  const graph g = graph_chain(4, (double[]){1, 4, 4, 8});
  expect_clusters(&g, (lts_request){.rate = 2, .dt = 1, .of_cell = (uint8_t[]){0, 0, 1, 2}}, "0012");
  expect_refusal(&g, (lts_request){.rate = 2, .dt = 1, .of_cell = (uint8_t[]){1, 0, 1, 2}}, "cell 0 is not stable");
  expect_refusal(&g, (lts_request){.rate = 2, .dt = 1, .of_cell = (uint8_t[]){0, 0, 2, 2}}, "cell 1 is not stable");
  expect_refusal(&g, (lts_request){.rate = 2, .dt = 0.5, .of_cell = (uint8_t[]){1, 1, 1, 1}}, "first cluster");
  expect_refusal(&g, (lts_request){.rate = 1, .dt = 1, .of_cell = (uint8_t[]){0, 0, 1, 1}}, "2 clusters at rate 1");
  expect_refusal(&g, (lts_request){.rate = 2, .dt = 1, .of_cell = (uint8_t[]){0, 0, 1, 255}}, "256 clusters");
  expect_refusal(&g, (lts_request){.rate = 2, .of_cell = (uint8_t[]){0, 0, 1, 2}}, "without their time step");
}
