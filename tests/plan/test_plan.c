/* What --check foresees, against geometry and against a real solver. */
#include "../support/scratch.h"

#include "lts/schedule.h"
#include "plan/bottleneck.h"
#include "plan/coverage.h"
#include "plan/estimate.h"
#include "solver/solver.h"

#include <math.h>

static tree config;
static model m;

static void unload(void) {
  model_free(&m);
  tree_free(&config);
}

static void leave(void) {
  unload();
  scratch_leave();
}

TestSuite(plan, .init = scratch_enter, .fini = leave);

/* Cubes of 250 m, cut in six: slow rock over fast rock, under air. */
static const char cubes[] =
    "mesh:\n"
    "  box: {x: [0, 2000], y: [0, 2000], bottom: -1000, padding: false, layers: [\n"
    "    {group: 3, top: 250, size: 250}, {group: 1, top: 0, size: 250}, {group: 2, top: -750, size: 250}]}\n"
    "order: 4\n"
    "end_time: 2\n"
    "time_stepping: {rate: 2, cfl: 0.4}\n"
    "materials: [{group: 1, rho: 2000, vp: 2000, vs: 1000}, {group: 2, rho: 2700, vp: 6000, vs: 3000},\n"
    "            {group: 3, rho: 1.2, vp: 340, vs: 0}]\n"
    "sources: [{position: [530, 570, -410], force: [0, 0, 1], time_function: {gaussian: {center: 2, sigma: 0.4}}}]\n"
    "receivers: {interval: 0.1, points: {a: [1510, 1420, 0]}}\n";

static void load_with(const char *const *assignments) {
  error err = {{0}};
  int count = 0;
  while (assignments[count] != NULL) count++;
  unload();
  write_text("c.yaml", cubes);
  cr_assert_eq(config_read("c.yaml", assignments, count, &config, &err), OK, "%s", err.message);
  cr_assert_eq(model_load(config.root, NULL, &m, &err), OK, "%s", err.message);
}

#define load(...) load_with((const char *[]){__VA_ARGS__, NULL})

static forecast counted(int parts) {
  forecast f = {0};
  error err = {{0}};
  cr_assert_eq(forecast_count(&m, parts, &f, &err), OK, "%s", err.message);
  return f;
}

Test(plan, the_step_is_set_by_the_fast_rock) {
  load("order=4");
  bottleneck b;
  cr_assert_eq(bottleneck_find(&m.problem, &b, &(error){{0}}), OK);
  const double inradius = 250 / (2 + 2 * sqrt(2)); /* Three times the volume over the area. */
  cr_expect(b.group == 2 && b.center[2] < -750 && m.mesh.group[b.cell] == 2);
  cr_expect_float_eq(b.inradius, inradius, 1e-9);
  cr_expect_float_eq(b.longest_edge, 250 * sqrt(3), 1e-9);
  cr_expect_float_eq(b.limit, 0.4 * 2 * inradius / 6000 / 7, 1e-15);
  cr_expect_float_eq(b.limit, m.clusters.dt, 1e-12);
  cr_expect_eq(b.like_cells, 8 * 8 * 6);
}

Test(plan, each_group_resolves_what_its_slowest_wave_allows) {
  load("order=4");
  const coverage c = coverage_find(&m);
  const double speeds[] = {1000, 3000, 340};
  cr_assert_eq(c.count, 3);
  for (int i = 0; i < 3; i++) {
    const double expected = 0.52 * speeds[i] / (250 * sqrt(3));
    cr_expect(c.groups[i].group == i + 1 && c.groups[i].cells == (i == 0 ? 1152 : 384));
    cr_expect_float_eq(c.groups[i].everywhere, expected, 1e-9);
    cr_expect_float_eq(c.groups[i].typical / expected, 1, 0.01);
    cr_expect_float_eq(c.groups[i].between / expected, i == 0, 0.01, "only the slow rock is between the points");
  }
  cr_expect_float_eq(c.source_frequency * 0.4 * M_PI / sqrt(log(20) / 2), 1, 0.05, "a Gaussian is at 5%% there");
}

static const char *warning(void) {
  const coverage c = coverage_find(&m);
  warnings list = {0};
  coverage_warn(&c, config.root, &list);
  return formatted("%s", list.count == 0 ? "" : list.kept[0].message);
}

Test(plan, a_pulse_that_is_lost_on_its_way_gets_a_warning) {
  load("order=4");
  cr_expect_str_eq(warning(), "");
  load("order=2");
  expect_contains(warning(), "group 1 resolves only");
  load("receivers.points.b=[1000, 1000, 100]");
  expect_contains(warning(), "group 3 resolves only");
  load("sources.0.time_function.gaussian.sigma=0.05");
  expect_contains(warning(), "c.yaml:9: sources: the pulse has frequencies up to");
  load("sources.0.time_function.gaussian.sigma=0.05", "sources.0.time_function.low_pass=0.7");
  cr_expect_str_eq(warning(), "");
}

Test(plan, air_counts_only_near_the_points_that_are_in_it) {
  load("receivers.points.b=[1100, 1100, 100]");
  for (local_index cell = 0; cell < m.mesh.cell_count; cell++) {
    double center[3];
    mesh_cell_center(&m.mesh, cell, center);
    const bool is_near = fabs(center[0] - 1125) < 125 && fabs(center[1] - 1125) < 125;
    if (m.mesh.group[cell] == 3 && !is_near) m.mesh.group[cell] = 4;
  }
  const coverage c = coverage_find(&m);
  cr_expect(c.count == 4 && c.groups[2].between > 0 && c.groups[3].between == 0);
}

Test(plan, groups_beyond_the_table_share_its_last_row) {
  load("order=4");
  for (local_index cell = 0; cell < m.mesh.cell_count; cell++) m.mesh.group[cell] = cell % 40;
  const coverage c = coverage_find(&m);
  cr_expect(c.count == COVERAGE_GROUPS && c.has_more);
  cr_expect_eq(c.groups[COVERAGE_GROUPS - 1].cells, (41 - COVERAGE_GROUPS) * m.mesh.cell_count / 40);
}

Test(plan, the_memory_is_what_a_solver_then_takes) {
  static const char *const cases[][3] = {{"time_stepping.rate=1"},
                                         {"time_stepping.rate=2", "precision=single"},
                                         {"time_stepping.rate=3", "order=2"},
                                         {"attenuation={band: [0.1, 10], reference_frequency: 1}",
                                          "materials.0={group: 1, rho: 2000, vp: 2000, vs: 1000, qp: 60, qs: 30}"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    load("receivers=null", cases[i][0], cases[i][1]);
    solver *s = NULL;
    error err = {{0}};
    cr_assert_eq(solver_create(&m.problem, &s, &err), OK, "%s", err.message);
    const double ratio = counted(1).solver_bytes / (double)solver_describe(s).bytes;
    cr_expect_float_eq(ratio, 1, 0.05, "%s: %g", cases[i][0], ratio);
    solver_destroy(s);
  }
}

Test(plan, ranks_share_the_work_and_double_the_slots_between_them) {
  load("materials.2={group: 3, rho: 1500, vp: 900, vs: 400}");
  const forecast one = counted(1), four = counted(4);
  const double updates = (double)lts_updates(&m.clusters, lts_sync_tick(&m.clusters, 2));
  cr_expect(one.updates > updates && one.updates < 1.05 * updates, "the faces between clusters add a little");
  cr_expect(four.imbalance >= 1 && four.imbalance < 1.2);
  cr_expect(4 * four.updates >= one.updates && 4 * four.updates < 1.2 * one.updates);
  cr_expect(four.solver_bytes > one.solver_bytes && four.solver_bytes < 1.2 * one.solver_bytes);
  cr_expect(4 * four.most_solver_bytes >= four.solver_bytes && 3 * four.most_solver_bytes < four.solver_bytes);
  cr_expect_leq(counted(5000).most_cells, 8, "more ranks than cells");
}

/* Padded air over rock, whose cells are finer than the pulse needs in part of the box. */
Test(plan, a_sample_foretells_the_orders_the_starts_and_the_work_of_the_mesh) {
  load("mesh.box={x: [0, 9000], y: [0, 9000], bottom: -3000, layers: [{group: 3, top: 900, size: 900}, "
       "{group: 1, top: 0, size: 300}, {group: 2, top: -750, size: 600}]}",
       "time_stepping={}", "end_time=3");
  const forecast exact = counted(1);
  const model_whole whole = m.whole;
  error err = {{0}};
  model_free(&m);
  cr_assert_eq(model_load_for(config.root, NULL, (model_purpose){.planned_parts = 1, .most_meshed = 1}, &m, &err), OK,
               "%s", err.message);
  estimate e;
  forecast f;
  cr_assert_eq(estimate_run(&m, 1, &e, &f, &err), OK, "%s", err.message);
  cr_assert(whole.cells_of_order[3] > whole.cells / 10 && whole.started_share < 0.75);
  cr_expect_float_eq(e.cells / (double)whole.cells, 1, 0.05);
  cr_expect_float_eq(e.padding_cells / (double)whole.padding_cells, 1, 0.05);
  cr_expect_float_eq(e.lower_cells / (double)whole.cells_of_order[3], 1, 0.3);
  cr_expect_float_eq(e.started_share / whole.started_share, 1, 0.1);
  cr_expect_float_eq(f.updates / exact.updates, 1, 0.25);
  cr_expect_float_eq(f.solver_bytes / exact.solver_bytes, 1, 0.1);
}
