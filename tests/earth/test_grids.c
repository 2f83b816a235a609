#include "netcdf_maker.h"
#include "support.h"

#include "grids/netcdf_file.h"

EarthSuite(grids);

#define ROCK "{group: 1, top: 0, size: 1000}"

/* The axes of these files are x, z and y, and z falls. */
static const made_axis shuffled[] = {
    {"x", "km", NULL, 41, -1, 0.05}, {"z", NULL, NULL, 41, 0, -50}, {"y", "km", NULL, 3, -1, 1}, {0}};

static double sloping(const double at[3]) { return 2.5 + 0.1 * at[0] + 0.2 * at[2] - 1e-4 * at[1]; }
static double wavy(const double at[3]) { return 2 + sin(at[1] * M_PI / 200); }
static double fast(const double at[3]) { return 6 + 0 * at[0]; }

Test(grids, cells_get_the_mean_and_not_the_value_at_their_centre) {
  make_netcdf("g.nc", shuffled,
              (made_variable[]){{"Density", "g.cm-3", sloping, 0, 0},
                                {"vs_error", "km/s", fast, 0, 0},
                                {"VS", "km s-1", wavy, 0.0001, 2},
                                {"alpha", "km/s", fast, 0, 0},
                                {0}});
  const model *m = load_model("{group: 1, top: 0, size: 1500}", "{group: 1, file: g.nc}", "");
  cr_assert_not_null(m, "%s", message());
  for (local_index c = 0; c < m->mesh.cell_count; c++) {
    double x[3];
    mesh_cell_center(&m->mesh, c, x);
    expect_near(m->problem.materials[c].rho, 2500 + 0.1 * x[0] + 0.2 * x[1] - 0.1 * x[2], 1e-8);
  }
  /* The mean of 1 / (2 + sin)^2 is 2 / 3^1.5, which makes 1,612 m/s. The straight lines between nodes make it 1,650. */
  double compliance = 0;
  for (local_index c = 0; c < m->mesh.cell_count; c++) {
    const double vs = speeds_of(&m->problem.materials[c]).vs;
    compliance += 1 / (vs * vs) / m->mesh.cell_count;
    expect_near(vs, 1650, 200);
  }
  expect_near(1 / sqrt(compliance), 1650, 20);
  cr_expect_str_eq(m->inputs.paths[0], "g.nc");
}

static double under_water(const double at[3]) { return at[1] > -300 ? 0 : at[0] > 0.52 && at[1] < -1500 ? NAN : 3; }

Test(grids, gaps_water_and_edges_need_a_decision) {
  make_netcdf("g.nc", shuffled, (made_variable[]){{"s", "km/s", under_water, 0, 0}, {0}});
#define FILE_KEYS "group: 1, file: g.nc, rho: 2700, vp: 6000"
#define NAMED FILE_KEYS ", variables: {vs: s}"
  expect_refusal(load_model(ROCK, "{group: 1, file: g.nc}", ""), "`variables: {vs: s}`");
  expect_refusal(load_model(ROCK, "{" NAMED "}", ""), "has no data for a solid in the cell at (");
  expect_refusal(load_model("{group: 1, top: -280, size: 1000}", "{" NAMED "}", ""), "`missing: nearest`");
  expect_refusal(load_model("{group: 1, top: 100, size: 1000}", "{" NAMED ", missing: nearest}", ""),
                 "spans x -1 to 1 and y -1 to 1, at heights 0 to -2000 m");
  const model *m =
      load_model("{group: 1, top: 100, size: 1000}", "{" NAMED ", missing: nearest, outside: nearest}", "");
  cr_assert_not_null(m, "%s", message());
  for (local_index c = 0; c < m->mesh.cell_count; c++) cr_expect_eq(m->problem.materials[c].mu, 2700 * 9e6);
}

static const model *load_padded(double bottom) {
  return load_config(formatted("mesh: {box: {x: [-1000, 1000], y: [-1000, 1000], bottom: %g, frequency: 0.3}}\n"
                               "materials: [{group: others, file: g.nc, rho: 2700, vp: 6000}]\norder: 4\nend_time: 1\n",
                               bottom));
}

Test(grids, need_not_cover_the_padding) {
  make_netcdf("g.nc", shuffled, (made_variable[]){{"vs", "km/s", sloping, 0, 0}, {0}});
  const model *m = load_padded(-2000);
  cr_assert_not_null(m, "%s", message());
  cr_expect_lt(m->meshing.padding.bottom, -2100);
  expect_refusal(load_padded(-2300), "reaches beyond");
}

static double by_depth(const double at[3]) { return 3 + at[0] / 10 + (at[2] - 180) / 10; }

Test(grids, serve_a_mesh_from_a_file) {
  const made_axis axes[] = {
      {"depth", "km", NULL, 2, 0, 100}, {"y", "km", NULL, 2, -50, 100}, {"x", "km", NULL, 2, -50, 100}, {0}};
  make_netcdf("g.nc", axes, (made_variable[]){{"vp", "km/s", fast, 0, 0}, {0}});
  const model *m =
      load_mesh_file(SOURCE_DIR "/meshes/hill.puml.h5", "{group: others, file: g.nc, rho: 2700, vp_over_vs: 2}");
  cr_assert_not_null(m, "%s", message());
  for (local_index c = 0; c < m->mesh.cell_count; c++) cr_assert_eq(m->problem.materials[c].mu, 2700 * 9e6);
}

Test(grids, units_and_directions_come_from_the_file_or_are_caught) {
  const made_axis axes[] = {
      {"level", "km", "down", 3, 0, 5}, {"lat", NULL, NULL, 3, -18, 1}, {"lon", NULL, NULL, 5, 178, 1}, {0}};
  const char *map = "projection: {origin: [-179.9, -17]}";
  make_netcdf("g.nc", axes, (made_variable[]){{"vs", NULL, by_depth, 0, 0}, {0}});
#define KEYS "file: g.nc, rho: 2700, vp_over_vs: 1.8"
  expect_refusal(open_medium(KEYS, 50e3, map), "vp at longitude 178 and latitude -18, 0 m down: 5.04 m/s is too slow");
  expect_refusal(open_medium(KEYS, 50e3, "projection: {origin: [10, 50]}"), "the mesh lies elsewhere");
  expect_refusal(open_medium(KEYS, 50e3, ""), "`projection: {origin: [180, -17]}`");
  const medium *m = open_medium(KEYS ", units: {speed: km/s}", 50e3, map);
  for (int side = -1; side <= 1; side += 2) {
    double xy[2];
    project(side * 179.8, -17.2, xy);
    expect_near(sample_at(m, xy[0], xy[1], -2000).vs, 3200 - side * 20, 1e-4);
  }
  make_netcdf("g.nc", axes, (made_variable[]){{"dvs", "%", by_depth, 0, 0}, {0}});
  expect_refusal(open_medium(KEYS ", variables: {vs: dvs}", 50e3, map), "per cent");
  make_netcdf("g.nc", axes + 1, (made_variable[]){{"vs", NULL, by_depth, 0, 0}, {0}});
  expect_refusal(open_medium(KEYS, 50e3, map), "no variable over three dimensions");
}

Test(grids, one_that_is_upside_down_is_not_continued_into_the_mesh) {
  made_axis axes[] = {{"z", "km", NULL, 3, 0, 1}, {"y", "km", NULL, 2, -1, 2}, {"x", "km", NULL, 2, -1, 2}, {0}};
  const made_variable speed[] = {{"vp", "km/s", fast, 0, 0}, {0}};
  make_netcdf("g.nc", axes, speed);
  expect_refusal(open_medium(KEYS ", outside: nearest", 1000, ""), "no level below the top of the mesh");
  cr_expect_not_null(open_medium(KEYS ", datum: -2000", 1000, ""), "%s", message());
  axes[0] = (made_axis){"depth", "km", NULL, 3, 0, -1};
  make_netcdf("g.nc", axes, speed);
  expect_refusal(open_medium(KEYS ", outside: nearest", 1000, ""), "no level below the ground");
}

Test(grids, members_of_a_compound_are_found_by_name) {
  const made_axis axes[] = {
      {"z", NULL, NULL, 2, -4000, 4000}, {"y", NULL, NULL, 2, -1000, 2000}, {"x", NULL, NULL, 2, -1000, 2000}, {0}};
  make_netcdf("g.nc", axes, (made_variable[]){{0}});
  add_compound("g.nc", (const char *const[]){"lambda", "rho", "mu"}, (const float[]){6e10F, 3000, 4e10F},
               (const float[]){2e10F, 2000, 5e9F});
  const speeds s = sample_at(open_medium("file: g.nc", 1000, ""), 10, 20, -2000);
  expect_near(s.rho, 2500, 1e-9);
  expect_near(s.vs, 3000, 1e-3);
  expect_near(s.vp, sqrt(8.5e10 / 2500), 1e-3);
}

Test(grids, axes_of_north_east_and_down_are_turned_upright) {
  const made_axis axes[] = {
      {"x", "km", NULL, 5, -2, 1}, {"z", NULL, NULL, 4, -500, 1000}, {"y", "km", NULL, 3, -1, 1}, {0}};
  make_netcdf("g.nc", axes, (made_variable[]){{"vs", "km/s", sloping, 0, 0}, {0}});
  const medium *m = open_medium("file: g.nc, rho: 2700, vp: 6000, axes: north_east_down", 1000, "");
  expect_near(sample_at(m, 300, -700, -1200).vs, 2500 - 70 + 60 - 120, 1e-3);
}

/* The URL leads to the test's own file. */
Test(grids, a_url_is_not_opened) {
  make_netcdf("g.nc", shuffled, (made_variable[]){{"vp", "km/s", fast, 0, 0}, {0}});
  char *path = realpath("g.nc", NULL);
  netcdf_file f;
  error err = {{0}};
  cr_expect_eq(netcdf_open(formatted("file://%s#mode=bytes", path), 3, &f, &err), BAD_INPUT);
  expect_contains(err.message, "not a file on this machine");
  netcdf_close(&f);
  free(path);
}
