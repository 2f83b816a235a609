/* Tables and grids as values, and fields as materials. */
#include "evaluating.h"

#include "mesh/geometry.h"

ValueSuite(fields);

Test(fields, a_table_goes_by_depth_below_its_datum) {
  const char *rows = "table: [{depth: 0, value: -1}, {depth: 400, value: 7}]";
  cr_expect_eq(value_of(formatted("{%s, interpolation: linear, scale: 2}", rows), 0, 0, -100), 2);
  cr_expect_eq(value_of(formatted("{%s, interpolation: layers}", rows), 0, 0, -350), -1);
  cr_expect_eq(value_of(formatted("{%s, interpolation: layers, datum: 100}", rows), 0, 0, -350), 7);
  write_text("t.csv", "depth (km),friction,cohesion (MPa)\n0,0.6,4\n1,0.7,0\n");
  cr_expect_eq(value_of("{file: t.csv, variable: cohesion, interpolation: linear, scale: 1e6}", 0, 0, -250), 3e6);
  write_text("t.txt", "0 5\n-800 1\n");
  cr_expect_eq(value_of("{file: t.txt, columns: [height, value], interpolation: linear}", 0, 0, -200), 4);
  expect_refused_value("{file: t.csv}", "no header names these 3 columns");
  expect_refused_value("{scale: 2}", "give one of table, file and easi");
  expect_refused_value("{easi: t.csv, parameter: a, datum: 0}", "cannot go with easi");
}

Test(fields, a_grid_is_linear_and_ends_where_it_ends) {
  const char *text = "x (m),y (m),depth (m),value\n";
  for (int i = 0; i < 8; i++)
    text = formatted("%s%d,%d,%d,%d\n", text, i % 2 * 40, i / 2 % 2 * 40, i / 4 * 2000,
                     -(i % 2) - 10 * (i / 2 % 2) - 100 * (i / 4));
  write_text("g.csv", text);
  cr_expect_eq(value_of("{file: g.csv}", 10, 20, -1500), -80.25);
  expect_refused_value("{file: g.csv}", "at (100, 200, -300): this is beyond g.csv; add `outside: nearest`");
  cr_expect_eq(value_of("{file: g.csv, outside: nearest}", 100, 200, -500), -36);
}

static void load_material(const char *keys) {
  cr_assert_eq(load_box(formatted("{group: 1, %s}", keys), ""), OK, "%s", problem_found.message);
}

/* A harmonic mean is below the plain one by about the variance over that. */
Test(fields, a_computed_material_is_averaged_over_each_cell) {
  write_text("e.yaml",
             "!FunctionMap {map: {rho: return 2000 - 0.3 * z;, mu: return 1e10 - 4e6 * z;, lambda: return 2e10;}}");
  static const char *const ways[] = {
      "easi: e.yaml", "rho: 2000 - 0.3 * z, mu: {easi: e.yaml, parameter: mu}, lambda: 2e10",
      "easi: e.yaml, rho: {interpolation: linear, table: [{depth: 0, value: 2000}, {depth: 2000, value: 2600}]}"};
  for (int i = 0; i < COUNT_OF(ways); i++) {
    load_material(ways[i]);
    for (local_index cell = 0; cell < loaded.mesh.cell_count; cell++) {
      double center[3], variance = 0;
      mesh_cell_center(&loaded.mesh, cell, center);
      for (int k = 0; k < 4; k++)
        variance += pow(loaded.mesh.vertices[loaded.mesh.cells[cell][k]][2] - center[2], 2) / 20;
      const double mu = 1e10 - 4e6 * center[2], softening = 16e12 * variance / mu;
      expect_near(loaded.problem.materials[cell].rho, 2000 - 0.3 * center[2], 1e-9);
      expect_near(loaded.problem.materials[cell].mu, mu - softening, 0.3 * softening);
    }
  }
}

Test(fields, an_easi_file_gives_fluids_and_q) {
  write_text("e.yaml", "!ConstantMap {map: {rho: 1000, lambda: 2e9}}");
  load_material("easi: e.yaml");
  cr_expect_eq(loaded.whole.fluid_cells, loaded.whole.cells);
  write_text("e.yaml", "!ConstantMap {map: {rho: 2500, lambda: 2e10, mu: 1e10, Qp: 80, Qs: 40}}");
  cr_assert_eq(load_box("{group: 1, easi: e.yaml}", "attenuation: {band: [0.1, 1]}"), OK, "%s", problem_found.message);
  cr_expect(loaded.problem.materials[0].qp == 80 && loaded.problem.materials[0].qs == 40);
}

Test(fields, rock_that_is_too_fast_runs_from_an_easi_file_with_a_warning) {
  write_text("e.yaml", "!ConstantMap {map: {rho: 3800, lambda: 1e13, mu: 1e13}}");
  load_material("easi: e.yaml");
  expect_contains(loaded.warnings.kept[0].message, "cells are faster than any real material");
}

Test(fields, a_material_is_judged_at_every_sample) {
  static const char *const cases[][2] = {
      {"rho: 2500, vp: 6000, vs: 3000 + 2 * z", "c.yaml:2: materials.0: vs at ("},
      {"rho: 2500, vp: 6 - z / 1e4, vs: 3 - z / 1e4", "too slow for any material"},
      {"rho: 2500, vp: 6000, vs: 3000 * (z + x < -300)", "part fluid and part solid"},
      {"rho: 2500, vp: 6000, vs: sqrt(x)", "materials.0.vs: is not a number at"},
      {"rho: 2500 - z, table: [{depth: 0, vp: 6000, vs: 3000}]", "beside `table` only numbers can stand"},
      {"rho: 2500 - z, vp: 6000, vs: 3000, thomsen: {epsilon: 0.1}", "an anisotropic solid is uniform"},
      {"rho: 2500 - z, vp: 6000", "give either vp and vs"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    cr_expect_eq(load_box(formatted("{group: 1, %s}", cases[i][0]), ""), BAD_INPUT, "%s", cases[i][0]);
    expect_contains(problem_found.message, cases[i][1]);
  }
}
