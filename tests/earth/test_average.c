/* Cell averages against integrals that are known in closed form, and the cells of whole models. */
#include "support.h"

#include <stdio.h>

EarthSuite(average);

static speeds average_over(const medium *m, double a, double b, double c, double d) {
  cr_assert_not_null(m, "%s", message());
  material mean;
  cr_assert_eq(medium_average(m, (const double[4][3]){{0, 0, a}, {0, 0, b}, {0, 0, c}, {0, 0, d}},
                              (const double[]){-INFINITY, INFINITY}, &mean),
               AVERAGE_DONE);
  return speeds_of(&mean);
}

/* The share of a tetrahedron's volume above a level, if its corners' levels differ. */
static double share_above(const double corners[4], double level) {
  double share = 0;
  for (int i = 0; i < 4; i++) {
    double part = pow(fmax(level - corners[i], 0), 3);
    for (int j = 0; j < 4; j++) part /= j != i ? corners[j] - corners[i] : 1;
    share += part;
  }
  return share;
}

Test(average, layers_add_as_springs_in_series_however_thin) {
  const medium *m = open_medium("table: [{thickness: 500, rho: 2700, vp: 6000, vs: 3000, qp: 400, qs: 200},"
                                "{thickness: 2, rho: 1800, vp: 1500, vs: 100, qp: 20, qs: 10},"
                                "{thickness: 0, rho: 2700, vp: 6000, vs: 3000, qp: 400, qs: 200}]",
                                1000, ATTENUATION);
  static const double cells[][4] = {{0, 600, 800, 1000}, {900, 100, 700, 300}, {501, 20, 400, 650}, {0, 10, 20, 900}};
  for (int i = 0; i < COUNT_OF(cells); i++) {
    const double *k = cells[i], soft = share_above(k, 502) - share_above(k, 500), hard = 1 - soft;
    const speeds s = average_over(m, k[0], k[1], k[2], k[3]);
    const double soft_s = soft / (1800 * 1e4), hard_s = hard / (2700 * 9e6);
    expect_near(s.rho, soft * 1800 + hard * 2700, 1e-8);
    expect_near(s.rho * s.vs * s.vs * (soft_s + hard_s), 1, 1e-9);
    expect_near(s.rho * s.vp * s.vp * (soft / (1800 * 2.25e6) + hard / (2700 * 36e6)), 1, 1e-9);
    expect_near(s.qs, (soft_s + hard_s) / (soft_s / 10 + hard_s / 200), 1e-7);
  }
  expect_near(average_over(m, 0, 0, 500, 500 + 1e-13).vs, 3000, 0);
  expect_near(average_over(m, 501, 501, 501, 501).vs, 100, 0);
}

/* Each layer's share of the volume is known in closed form. */
Test(average, a_well_log_counts_row_by_row) {
  enum { ROWS = 700 };
  FILE *file = fopen("log", "w");
  cr_assert_not_null(file);
  fputs("depth rho vp vs qp qs\n", file);
  for (int i = 0; i < ROWS; i++)
    fprintf(file, "%d %d 6000 %d 30 %d\n", i, 2000 + i * i % 701, 500 + i * i % 2003, 20 + i % 37);
  fclose(file);
  const medium *m = open_medium("file: log, interpolation: layers", 1000, "");
  static const double cells[][4] = {{0, 256, 512, 699}, {-50, 100.5, 333.3, 900}, {17.2, 19, 640, 641}, {3, 4, 5, 6.5}};
  static const double ends[][2] = {{-INFINITY, INFINITY}, {130.5, 420.5}};
  for (int n = 0; n < 2 * COUNT_OF(cells); n++) {
    const double *k = cells[n / 2], *within = ends[n % 2];
    double rho = 0, compliance = 0, loss = 0;
    for (int level = -50; level < 900; level++) {
      const int i = (int)fmin(fmax(level, fmax(within[0], 0)), fmin(within[1], ROWS - 1));
      const double share = share_above(k, fmin(level + 1, k[3])) - share_above(k, fmin(level, k[3]));
      const double density = 2000 + i * i % 701, mu = density * pow(500 + i * i % 2003, 2);
      rho += share * density;
      compliance += share / mu;
      loss += share / mu / (20 + i % 37);
    }
    material mean;
    medium_average(m, (const double[4][3]){{0, 0, k[0]}, {0, 0, k[1]}, {0, 0, k[2]}, {0, 0, k[3]}}, within, &mean);
    expect_near(mean.rho / rho, 1, 1e-9);
    expect_near(mean.mu * compliance, 1, 1e-9);
    expect_near(mean.qs * loss / compliance, 1, 1e-9);
  }
}

/* With a face on top, the section is 3 (1 - t)^2 at the fraction t of the height. */
Test(average, a_steep_gradient_is_integrated_closely) {
  const medium *m = open_medium("rho: 2000, vp: 6000, interpolation: linear, table: [{depth: 0, vs: 100}, "
                                "{depth: 1000, vs: 3000}]",
                                1000, "");
  const double a = 100, b = 3000, compliance = 3 / pow(b - a, 3) * (b * b / a - a - 2 * b * log(b / a));
  expect_near(average_over(m, 0, 0, 0, 1000).vs * sqrt(compliance), 1, 1e-6);
}

#define SLOPE "ncols 2\nnrows 2\nxllcenter -1000\nyllcenter -1000\ncellsize 2000\n100 500\n100 500\n"

/* The density is linear in depth, so a cell has that of its centre. */
Test(average, depth_is_below_the_ground_and_not_below_the_air) {
  write_text("slope.asc", SLOPE);
  for (int from_datum = 0; from_datum < 2; from_datum++) {
    const model *m = load_model(
        "{group: 5, top: 1000, size: 500}, {group: 1, top: slope.asc, size: 500}, {group: 2, top: -1000, size: 500}",
        formatted("{group: 5, rho: 1.2, vp: 340, vs: 0}, {group: 2, same_as: 1}, {group: 1, vp: 4000, vs: 2000, %s"
                  "interpolation: linear, table: [{depth: 0, rho: 2000}, {depth: 4000, rho: 3000}]}",
                  from_datum ? "datum: 700, " : ""),
        "");
    cr_assert_not_null(m, "%s", message());
    int64_t solid = 0;
    for (local_index c = 0; c < m->mesh.cell_count; c++) {
      double x[3];
      mesh_cell_center(&m->mesh, c, x);
      const double top = from_datum ? 700 : 300 + 0.2 * x[0];
      expect_near(m->problem.materials[c].rho, m->mesh.group[c] == 5 ? 1.2 : 2000 + (top - x[2]) / 4, 1e-6);
      solid += m->mesh.group[c] != 5;
    }
    cr_expect(solid > 0 && m->whole.fluid_cells == m->mesh.cell_count - solid);
    expect_near(speeds_of((material[]){model_material_at(m, 2, (const double[3]){0}, 10)}).vs, 2000, 1e-9);
    expect_near(speeds_of((material[]){model_material_at(m, 5, (const double[3]){0}, 0)}).vp, 340, 1e-9);
  }
}

Test(average, a_sea_in_a_table_ends_on_a_plane_of_the_mesh) {
  const char *sea = "{group: others, table: [{thickness: 700, rho: 1000, vp: 1500, vs: 0}, "
                    "{thickness: 0, rho: 2700, vp: 6000, vs: 3500}]}";
  const char *shallows = "{group: 1, table: [{thickness: 100, rho: 1000, vp: 1500, vs: 0}, "
                         "{thickness: 0, rho: 2700, vp: 6000, vs: 3500}]}";
  const model *m = load_model("{group: 1, top: 0, size: 1000}", shallows, "");
  cr_assert(m != NULL && m->whole.fluid_cells > 0, "%s", message());
  m = load_model("{group: 1, top: 0, size: 500}", sea, "");
  cr_assert_not_null(m, "%s", message());
  for (local_index c = 0; c < m->mesh.cell_count; c++)
    cr_expect_eq(m->problem.materials[c].mu, mesh_cell_bounds(&m->mesh, c).low[2] >= -700 ? 0 : 2700.0 * 3500 * 3500);
  expect_refusal(load_model("{group: 1, top: 0, size: 1000}", "{group: 1, same_as: 1}", ""), "no material of its own");
}
