/* 3-D models as text. */
#include "netcdf_maker.h"
#include "support.h"

#include "text/text.h"

EarthSuite(row_grids);

#define SEEDS SOURCE_DIR "/tests/fuzz/seeds/"

/* Of depth, latitude and longitude. Its nodes are exact in a few decimals. One has no data. */
static double lumpy(const double at[3]) {
  if (at[0] == 0 && at[1] == -17.03125 && at[2] == 179.96875) return NAN;
  return 2 + at[0] / 4 + (int)(64 * (at[1] + 18) * 7 + 64 * (at[2] - 179) * 3) % 11 / 16.0;
}

Test(row_grids, rows_in_any_order_are_the_netcdf_form) {
  const made_axis axes[] = {{"depth", "km", NULL, 4, 0, 1},
                            {"lat", "degrees_north", NULL, 5, -17.03125, 1 / 64.0},
                            {"lon", "degrees_east", NULL, 5, 179.96875, 1 / 64.0},
                            {0}};
  make_netcdf("g.nc", axes, (made_variable[]){{"vs", "km/s", lumpy, 0, 0}, {0}});
  char text[8192] = "Latitude,Longitude,Depth (km),Vs (km/s)\n";
  for (int i = 0; i < 100; i++) {
    const int n = i * 37 % 100, level = n / 25, row = n / 5 % 5;
    const double at[3] = {level, -17.03125 + row / 64.0, 179.96875 + n % 5 / 64.0};
    text_append(text, sizeof text, "%.10g,%.10g,%g,", at[1], at[2] > 180 ? at[2] - 360 : at[2], at[0]);
    text_append(text, sizeof text, isnan(lumpy(at)) ? "\n" : "%g\n", lumpy(at));
  }
  write_text("g.csv", text);
  double mu[48];
  for (int as_text = 0; as_text < 2; as_text++) {
    const model *m = load_model("{group: 1, top: 0, size: 1000}",
                                formatted("{group: 1, relations: brocher, file: %s}", as_text ? "g.csv" : "g.nc"),
                                "projection: {origin: [180, -17]}");
    cr_assert_not_null(m, "%s", message());
    cr_assert_geq(m->mesh.cell_count, COUNT_OF(mu));
    for (int c = 0; c < COUNT_OF(mu); c++) {
      if (as_text) cr_expect_eq(m->problem.materials[c].mu, mu[c]);
      mu[c] = m->problem.materials[c].mu;
    }
  }
}

/* Its vs is 2000 + x / 20 - z / 4. */
Test(row_grids, specfem_s_tomography_file) {
  const medium *m = open_medium("file: " SEEDS "tomography_model.xyz", 1000, "");
  const speeds s = sample_at(m, 400, 100, -1000);
  expect_near(s.vs, 2270, 1e-9);
  expect_near(s.vp, 4540, 1e-9);
  expect_near(s.qp, 200, 1e-9);
  expect_near(s.qs, 100, 1e-9);
  cr_expect(!m->data.below_ground && m->data.datum == 0);
}

Test(row_grids, mistakes_are_named) {
#define TOP "0 0 0 900\n9 0 0 900\n0 9 0 900\n9 9 0 900\n"
#define BOTTOM "0 0 5 900\n9 0 5 900\n0 9 5 900\n9 9 5 900\n"
#define SPECFEM "0 0 0 9 9 9\n9 9 9\n# counts\n2 1 1\n1 2 1 2 1 2\n"
  static const char *const cases[][2] = {
      {"x y depth vs\n" TOP BOTTOM "9 0 5 800\n", "t:10: line 7 has other values"},
      {"i j depth vs\n0 0 0 900\n9 0 0 800\n0 9 0 700\n" BOTTOM, "t:4: this is the third material"},
      {"x y depth vs\n(9) 0 0 900\n0 0 0 800\n" BOTTOM, "t:2: found '(9)'"},
      {"x y z vs\n" TOP BOTTOM, "a depth or a height"},
      {"x y depth vs\n" TOP, "not on a 3-D grid"},
      {"x y thickness vs\n" TOP BOTTOM, "not on a 3-D grid"},
      {"x depth vs\n0 0 900\n9 0 800\n0 5 900\n9 5 900\n", "varies along 'x'"},
      {"x y depth vs\n" TOP "0 inf 5 900\n", "t:6: inf is no place"},
      {SPECFEM "0 0 0 4000 2000 2500\n", "t:4: says 2 x 1 x 1 nodes, but 1 rows follow"},
      {SPECFEM "0 0 0 4000 2000 2500\n5 0 0 4000 2000 2500\n", "t:7: x = 5 is not on the header's grid"},
      {SPECFEM "0 0 0 4000 2000 2500 100\n", "t:6: found 7 columns"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_text("t", cases[i][0]);
    expect_refusal(open_medium("file: t, rho: 2000, vp: 2000", 1000, ""), cases[i][1]);
  }
  write_text("t", TOP BOTTOM);
  cr_expect_not_null(open_medium("file: t, rho: 2000, vp: 2000, columns: [x, y, depth, vs], coordinates: km", 1000, ""),
                     "%s", message());
}

Test(row_grids, geocsv_has_its_units_in_comments) {
  const medium *m = open_medium("file: " SEEDS "earth_geocsv.csv", 1000, "projection: {origin: [25, 60]}");
  cr_assert_not_null(m, "%s", message());
  expect_near(sample_at(m, 0, 0, -1000).vs, 2250, 1e-9);
  expect_near(sample_at(m, 0, 0, -7000).vs, 3000, 1e-9);
  expect_near(sample_at(m, 0, 0, -7000).rho, 2700, 1e-9);
  cr_expect(!m->data.below_ground);
}

Test(row_grids, coordinates_that_differ_by_rounding_are_one) {
  write_text("t", "x y depth vs\n0 0 0 900\n1000 0 0 800\n0 1000 0 900\n1000.0000000001 1000 0 800\n"
                  "1e-10 0 500 1900\n1000 0 500 1800\n0 1000 500 1900\n1000 1000 500 1800\n");
  expect_near(sample_at(open_medium("file: t, rho: 2000, vp: 4000", 1000, ""), 500, 250, -250).vs, 1350, 1e-6);
}

Test(row_grids, degrees_beside_x_and_y_must_agree) {
  char text[400] = "x_km y_km lon lat depth vs\n";
  for (int i = 0; i < 8; i++)
    text_append(text, sizeof text, "%d %d %g %g %d 900\n", i % 2, i / 2 % 2, i % 2 / 111.0, i / 2 % 2 / 111.0, i / 4);
  write_text("t", text);
  const char *const keys = "file: t, rho: 2000, vp: 4000";
  cr_expect_not_null(open_medium(keys, 1000, "projection: {origin: [0, 0]}"), "%s", message());
  expect_refusal(open_medium(keys, 1000, "projection: {origin: [0.005, 0]}"), "its x and y are not the model's");
}
