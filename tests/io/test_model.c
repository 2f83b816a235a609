/* What a valid config means. */
#include "../support/sample.h"
#include "../support/scratch.h"

#include "config/config.h"
#include "mesh/geometry.h"
#include "setup/model.h"

#include <math.h>
#include <sys/stat.h>

static tree config;
static model loaded;

static void unload(void) {
  model_free(&loaded);
  tree_free(&config);
}

static void finish(void) {
  unload();
  scratch_leave();
}

TestSuite(model, .init = scratch_enter, .fini = finish);

static const problem *load_sample(const char *path, const char *const *assignments, int count) {
  unload();
  write_sample(path, "", "");
  error err;
  cr_assert_eq(config_read(path, assignments, count, &config, &err), OK, "%s", err.message);
  cr_assert_eq(model_load(config.root, NULL, &loaded, &err), OK, "%s", err.message);
  return &loaded.problem;
}

#define TEXTS(...) ((const char *const[]){__VA_ARGS__})
#define load_with(...) load_sample("c.yaml", TEXTS(__VA_ARGS__), COUNT_OF(TEXTS(__VA_ARGS__)))

static void expect_at(const mesh_point *point, double x, double y, double z) {
  double at[3];
  mesh_cell_position(&loaded.mesh, point->cell, point->barycentric, at);
  cr_expect_lt(fabs(at[0] - x) + fabs(at[1] - y) + fabs(at[2] - z), 1e-9);
}

Test(model, the_sample_becomes_its_problem_without_warnings) {
  const problem *p = load_sample("c.yaml", NULL, 0);
  cr_expect_eq(loaded.warnings.count, 0);
  cr_expect(p->order == 4 && p->end_time == 0.5 && loaded.receivers.interval == 0.01);
  cr_assert(loaded.points.source_count == 1 && loaded.receivers.count == 2);
  for (int k = 0; k < 6; k++) cr_expect_eq(loaded.points.sources[0].moment[k], (k + 1) * 1e12);
  cr_expect(loaded.points.sources[0].time_function.center == 0.25 &&
            loaded.points.sources[0].time_function.sigma == 0.05);
  expect_at(&loaded.points.sources[0].place, 30, 70, -900);
  expect_at(&loaded.receivers.points[1], 200, 300, 50);
  const material rock = p->materials[loaded.points.sources[0].place.cell],
                 air = p->materials[loaded.receivers.points[1].cell];
  cr_expect(rock.rho == 2500 && rock.lambda == 2e10 && rock.mu == 1e10);
  cr_expect(air.rho == 1.25 && air.lambda == 144500 && air.mu == 0);
}

Test(model, defaults_and_the_three_states_of_a_stepping_key) {
  const problem *p = load_with("order=null", "time_stepping=null");
  cr_expect(p->order == 6 && p->precision == PRECISION_DOUBLE && p->cfl == 0 && loaded.sources.on_time &&
            !p->plain_launches);
  cr_expect_str_eq(p->backend, "auto");
  cr_expect(p->stepping.rate == LTS_DEFAULT && p->stepping.clusters == LTS_DEFAULT && p->stepping.dt == LTS_DEFAULT);
  cr_expect(load_with("gpu.graphs=false")->plain_launches);
  p = load_with("time_stepping={rate: auto, dt: auto, clusters: auto}", "precision=single");
  cr_expect(p->stepping.rate == LTS_AUTO && p->stepping.clusters == LTS_AUTO && p->stepping.dt == LTS_AUTO);
  cr_expect_eq(p->precision, PRECISION_SINGLE);
  p = load_with("time_stepping={rate: 3, dt: 1e-4, clusters: 5, cfl: 1}");
  cr_expect(p->stepping.rate == 3 && p->stepping.clusters == 5 && p->stepping.dt == 1e-4 && p->cfl == 1);
}

Test(model, the_comm_keys_reach_the_problem) {
  const problem *p = load_with("order=4");
  cr_expect(p->comm_mode == COMM_AUTO && p->gpu_transfer == GPU_TRANSFER_AUTO && p->comm_timeout == 300);
  p = load_with("comm={mode: overlap, gpu_transfer: host}");
  cr_expect(p->comm_mode == COMM_OVERLAP && p->gpu_transfer == GPU_TRANSFER_HOST);
}

Test(model, a_point_between_fluid_and_solid_is_in_the_solid_whichever_is_on_top) {
  const problem *p = load_with("sources.0.position.2=0");
  cr_expect(p->materials[loaded.receivers.points[0].cell].mu > 0 &&
            p->materials[loaded.points.sources[0].place.cell].mu > 0);
  p = load_with("sources.0.position.2=0", "materials.0.group=2", "materials.1.group=1");
  cr_expect(p->materials[loaded.receivers.points[0].cell].mu > 0 &&
            p->materials[loaded.points.sources[0].place.cell].mu > 0);
}

Test(model, faults_give_the_tensors_of_aki_and_richards) {
  static const struct {
    const char *fault;
    double scalar, tensor[6];
  } cases[] = {
      {"strike: 0, dip: 90, rake: 0, moment: 2e15", 2e15, {0, 0, 0, 1, 0, 0}},
      {"strike: 0, dip: 45, rake: 90, magnitude: 6", 1.2589254e18, {-1, 0, 1, 0, 0, 0}},
      {"strike: 285, dip: 85, rake: -30, moment: 1", 1, {-0.4255, 0.5124, -0.0868, -0.7254, -0.4561, -0.2004}},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    load_with(formatted("sources.1={position: [0, 0, -1], time_function: {gaussian: {center: 0.4, sigma: 0.1}}, %s}",
                        cases[i].fault));
    for (int k = 0; k < 6; k++)
      cr_expect_float_eq(loaded.points.sources[1].moment[k] / cases[i].scalar, cases[i].tensor[k], 6e-5);
  }
}

Test(model, a_fluid_takes_an_explosion_or_a_force) {
  load_with("sources.0.position.2=400", "sources.0.moment_tensor={xx: 5, yy: 5, zz: 5}");
  cr_expect(loaded.points.sources[0].moment[SZZ] == 5 && loaded.points.sources[0].moment[SXY] == 0);
  load_with("sources.0.position.2=400", "sources.0.moment_tensor=null", "sources.0.force=[1, 2, 3]");
  for (int d = 0; d < 3; d++)
    cr_expect(loaded.points.sources[0].force[d] == d + 1 && loaded.points.sources[0].moment[d] == 0);
}

/* The kinds on the box's west, east, south, north, bottom and top, by their first letters. */
static const char *side_kinds(const mesh *m) {
  char kinds[] = "??????";
  for (local_index c = 0; c < m->cell_count; c++) {
    const cell_geometry g = mesh_cell_geometry(m, c);
    for (int f = 0; f < CELL_FACES; f++) {
      for (int d = 0; d < 3 && m->boundary[c][f] != BOUNDARY_NONE; d++) {
        if (fabs(g.normal[f][d]) > 0.99) kinds[2 * d + (g.normal[f][d] > 0)] = "nfap"[m->boundary[c][f]];
      }
    }
  }
  return formatted("%s", kinds);
}

Test(model, boundaries_land_on_the_sides_that_they_name) {
  cr_expect_str_eq(side_kinds(load_with("order=4")->mesh), "aaaaaa", "a top of air absorbs");
  cr_expect_str_eq(side_kinds(load_with("materials.1={group: 2, rho: 1000, vp: 1500, vs: 0}")->mesh), "aaaaaf");
  cr_expect_str_eq(side_kinds(load_with("boundaries.sides=periodic")->mesh), "ppppaa");
  cr_expect_str_eq(side_kinds(load_with("boundaries={east: absorbing, sides: free_surface}")->mesh), "faffaa");
  cr_expect_str_eq(side_kinds(load_with("boundaries={y_min: free_surface, z_min: free_surface}")->mesh), "aafafa");
}

Test(model, the_boundary_tag_0_is_no_index_of_a_list) {
  write_sample("c.yaml", "", "");
  error err;
  const char *const *assignments = TEXTS("boundaries.0=absorbing", "boundaries.5=locked");
  cr_assert_eq(config_read("c.yaml", assignments, 2, &config, &err), OK, "%s", err.message);
  cr_expect_eq(node_find(node_find(config.root, "boundaries"), "0")->choice, BOUNDARY_ABSORBING);
}

Test(model, a_small_model_may_be_in_scaled_units) {
  const problem *p =
      load_with("mesh.box={x: [0, 1], y: [0, 1], bottom: -1, layers: [{group: 1, top: 0, size: 1}]}",
                "materials=[{group: 1, rho: 1, lambda: 2, mu: 1}]", "sources=[]", "receivers.points={a: [0, 0, 0]}");
  cr_expect_eq(p->materials[0].lambda, 2);
  expect_contains(loaded.warnings.kept[0].message, "not in SI units");
}

Test(model, files_are_found_beside_the_config_and_add_to_the_points) {
  cr_assert_eq(mkdir("case", 0777), 0);
  write_text("case/stations.txt", "s1 10 20 -30\n");
  load_sample("case/c.yaml", TEXTS("receivers.file=stations.txt"), 1);
  cr_assert_eq(loaded.receivers.count, 3);
  cr_expect_str_eq(loaded.points.stations.items[2].name, "s1");
  expect_at(&loaded.receivers.points[2], 10, 20, -30);
}
