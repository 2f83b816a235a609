/* Imports small set-ups, and looks at the model that the config then gives. */
#include "../support/program.h"
#include "turning.h"

#include "import/import.h"
#include "mesh/geometry.h"
#include "setup/model.h"

#include <hdf5.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

static imported result;
static tree config;
static model m;

static void forget(void) {
  model_free(&m);
  tree_free(&config);
  imported_free(&result);
}

#define ROCK "!ConstantMap {map: {rho: 2500, mu: 1e10, lambda: 2e10}}"
#define LAYERS(how)                                                                                                    \
  "!LayeredModel\n"                                                                                                    \
  "map: !AffineMap {matrix: {d: [0, 0, -0.001]}, translation: {d: 1}}\n"                                               \
  "interpolation: " how "\n"                                                                                           \
  "parameters: [mu, rho, lambda]\n"                                                                                    \
  "nodes: {2.5: [1e10, 2800, 2e10], 1.5: [1e10, 2000, 2e10]}\n"

/* Four layers of 500 m: group 1 over group 2. */
static void start(void) {
  scratch_enter();
  write_text("box.yaml", "mesh: {box: {x: [0, 500], y: [0, 500], bottom: -2000, padding: false, layers: [\n"
                         "  {group: 1, top: 0, size: 500}, {group: 2, top: -1000, size: 500}]}}\n"
                         "end_time: 1\nmaterials: [{group: others, rho: 2500, vp: 4000, vs: 2000}]\n");
  run_well("mesh box.yaml -o box.puml.h5");
  write_text("m.yaml", ROCK);
}

static void leave(void) {
  forget();
  scratch_leave();
}

TestSuite(import, .init = start, .fini = leave);

static status try_import(const char *groups, error *err) {
  forget();
  write_text("p.par", formatted("&Equations MaterialFileName = 'm.yaml' /\n&MeshNml MeshFile = 'box' /\n%s", groups));
  return seissol_import("p.par", "p.yaml", &result, err);
}

static void import(const char *groups) {
  error err = {{0}};
  cr_assert_eq(try_import(groups, &err), OK, "%s", err.message);
}

static void load(const char *groups) {
  error err = {{0}};
  import(groups);
  cr_expect_str_eq(result.omissions, "");
  write_text("p.yaml", result.config);
  cr_assert_eq(config_read("p.yaml", NULL, 0, &config, &err), OK, "%s", err.message);
  cr_assert_eq(model_load(config.root, NULL, &m, &err), OK, "%s", err.message);
}

/* The mean of a linear density over a cell is that at its centre. */
static void expect_density(const char *easi, double (*density)(double z)) {
  write_text("m.yaml", easi);
  load("");
  for (local_index cell = 0; cell < m.mesh.cell_count; cell++) {
    double center[3];
    mesh_cell_center(&m.mesh, cell, center);
    cr_assert_float_eq(m.problem.materials[cell].rho, density(center[2]), 1, "at z = %g: %s", center[2], result.config);
    cr_assert_float_eq(m.problem.materials[cell].mu, 1e10, 1e3);
    cr_assert_float_eq(m.problem.materials[cell].lambda, 2e10, 1e3);
  }
}

/* The nodes are at z = -500 and -1500. "Lower" is the one with the lower coordinate, which is here the higher one. */
static double by_lower(double z) { return z > -1500 ? 2000 : 2800; }
static double by_upper(double z) { return z > -500 ? 2000 : 2800; }
static double by_linear(double z) { return 2000 + 0.8 * fmax(0, fmin(1000, -500 - z)); }
static double by_parts(double z) { return z > -500 ? 2000 : z > -1000 ? 2500 : 2800; }

Test(import, layered_materials_are_easi_s_at_every_cell) {
  expect_density(LAYERS("lower"), by_lower);
  expect_density(LAYERS("upper"), by_upper);
  expect_density(LAYERS("linear"), by_linear);
}

Test(import, the_first_component_that_takes_a_point_gives_its_material) {
  cr_assert_eq(mkdir("sub", 0777), 0);
  write_text("sub/top.yaml", "!Include layers.yaml");
  write_text("sub/layers.yaml", LAYERS("upper"));
  expect_density("!Switch\n"
                 "[s_xx, s_yy]: !LuaMap {returns: [s_xx, s_yy], function: whatever}\n"
                 "[mu, lambda]: " ROCK "\n"
                 "rho: !Any\n"
                 "  components:\n"
                 "  - !GroupFilter {groups: [2, 9], components: !Include sub/top.yaml}\n"
                 "  - !AxisAlignedCuboidalDomainFilter\n"
                 "    limits: {x: [-.inf, .inf], y: [-.Inf, .Inf], z: [-500, 9]}\n"
                 "    components: !Include sub/top.yaml\n"
                 "  - " ROCK "\n",
                 by_parts);
  expect_contains(result.config, "{group: others, easi: \"m.yaml\"}");
}

Test(import, q_counts_only_with_a_band) {
  write_text("m.yaml", "!ConstantMap {map: {rho: 2500, mu: 1e10, lambda: 2e10, Qp: 80, Qs: 40}}");
  load("&Equations FreqCentral = 2.5, FreqRatio = 100 /");
  const attenuation *a = &m.attenuation;
  cr_expect(a->band[0] == 0.25 && a->band[1] == 25 && a->reference_frequency == 2.5);
  cr_expect(m.problem.materials[0].qp == 80 && m.problem.materials[0].qs == 40);
  load("");
  expect_contains(result.remarks, "Qp and Qs are left out");
  cr_expect_eq(m.problem.materials[0].qs, 0);
}

Test(import, anisotropy_keeps_voigt_s_order) {
  write_text("m.yaml", "!ConstantMap {map: {rho: 2500, c11: 4e10, c22: 4e10, c33: 3e10, c12: 1e10, c13: 1e10, "
                       "c23: 1e10, c44: 7e9, c55: 8e9, c66: 9e9}}");
  load("");
  const double *c = m.problem.materials[0].stiffness;
  cr_expect(c[7 * SZZ] == 3e10 && c[7 * SYZ] == 7e9 && c[7 * SXZ] == 8e9 && c[7 * SXY] == 9e9);
}

static void expect_no_import(const char *groups, const char *message) {
  error err = {{0}};
  cr_expect_eq(try_import(groups, &err), BAD_INPUT, "%s", groups);
  expect_contains(err.message, message);
}

static void expect_source(int index, const double moment[6], double size, double time, double share) {
  const point_source *s = &m.points.sources[index];
  for (int c = 0; c < 6; c++) {
    cr_expect_float_eq(s->moment[c] * time_function_released(&s->time_function, 9) / size, moment[c], 1e-4, "%d", c);
    cr_expect_float_eq(s->moment[c] * time_function_released(&s->time_function, time) / size, share * moment[c], 1e-4);
  }
}

#define FSRM "&SourceType Type = 50 FileName = 's.dat' /"

Test(import, a_type_50_source_changes_its_sign_and_its_force_does_not) {
  write_text("s.dat", "tensor\n1e9 4e9 6e9\n4e9 2e9 5e9\n6e9 5e9 3e9\nvelocity\n0 0 7\npoints\n1\nplaces\n"
                      "110 230 -740 0 0 0 2 0.5\nsamples\n0.25 5\nvalues\n0 0 12 0 0\n");
  load(FSRM);
  cr_assert_eq(m.points.source_count, 2);
  expect_source(0, (double[]){-1, -2, -3, -4, -5, -6}, 6e9, 1.0, 0.5);
  const point_source *force = &m.points.sources[1];
  cr_expect_float_eq(force->force[2] * time_function_released(&force->time_function, 9), 42, 1e-6);
}

/* Aki and Richards' tensor for a strike of 285, a dip of 85 and a rake of -30, with axes north, west and down. */
Test(import, the_angles_of_a_type_50_source_turn_its_tensor) {
  const double radians = M_PI / 180;
  write_text("s.dat",
             formatted("t\n0 0 1\n0 0 0\n1 0 0\nn\n1\np\n110 230 -740 %.17g %.17g %.17g 1 0\ns\n1 3\nv\n0 1 0\n",
                       285 * radians, 85 * radians, -30 * radians));
  load(FSRM);
  expect_source(0, (double[]){0.5124, -0.4255, -0.0868, 0.7254, -0.2004, 0.4561}, 1, 1, 0.5);
}

static void put(hid_t file, const char *name, hid_t type, hsize_t count, const void *values) {
  const hid_t space = H5Screate_simple(1, &count, NULL);
  const hid_t set = H5Dcreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  cr_assert(count == 0 || H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
  H5Dclose(set);
  H5Sclose(space);
}

/* A subfault of 100 m^2 with a normal along x, which slips 1 m along y and opens by 2 m. */
static void write_nrf(double mu, unsigned end, const char *z) {
  const char *const names[] = {"x", "y", z, "tinit", "timestep", "mu", "area", "tan1", "tan2", "normal"};
  const hid_t file = H5Fcreate("s.nrf", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t vector = H5Tcreate(H5T_COMPOUND, 24), record = H5Tcreate(H5T_COMPOUND, 104);
  for (size_t i = 0; i < 3; i++) H5Tinsert(vector, names[i], 8 * i, H5T_NATIVE_DOUBLE);
  for (size_t i = 0; i < 4; i++) H5Tinsert(record, names[3 + i], 8 * i, H5T_NATIVE_DOUBLE);
  for (size_t i = 0; i < 3; i++) H5Tinsert(record, names[7 + i], 32 + 24 * i, vector);
  put(file, "centres", vector, 1, (double[]){110, 230, -1740});
  put(file, "subfaults", record, 1, (double[]){0.5, 0.25, mu, 100, 0, 1, 0, 0, 0, 1, 1, 0, 0});
  put(file, "sroffsets", H5T_NATIVE_UINT, 6, (unsigned[]){0, 0, 0, end, 0, 3});
  put(file, "sliprates1", H5T_NATIVE_DOUBLE, 3, (double[]){0, 4, 0});
  put(file, "sliprates2", H5T_NATIVE_DOUBLE, 0, NULL);
  put(file, "sliprates3", H5T_NATIVE_DOUBLE, 3, (double[]){0, 8, 0});
  H5Tclose(record);
  H5Tclose(vector);
  H5Fclose(file);
}

#define NRF "&SourceType Type = 42 FileName = 's.nrf' /"

Test(import, slip_in_an_nrf_file_takes_the_moduli_of_its_group) {
  write_text("m.yaml", "!Any {components: [!GroupFilter {groups: 2, components: " ROCK "},\n"
                       "  !ConstantMap {map: {rho: 2000, mu: 3e9, lambda: 4e9}}]}");
  write_nrf(0, 3, "z");
  load(NRF);
  expect_source(0, (double[]){0, 0, 0, 1, 0, 0}, 1e12, 0.75, 0.5);
  expect_source(1, (double[]){8, 4, 4, 0, 0, 0}, 1e12, 0.75, 0.5);
  write_nrf(3e10, 3, "z");
  load(NRF);
  expect_source(0, (double[]){0, 0, 0, 3, 0, 0}, 1e12, 0.75, 0.5);
}

Test(import, slip_in_anisotropic_rock_takes_its_stiffness) {
  write_text("m.yaml", "!ConstantMap {map: {rho: 2500, c11: 4e10, c22: 4e10, c33: 3e10, c12: 1e10, c13: 12e9, "
                       "c23: 1e10, c44: 7e9, c55: 8e9, c66: 9e9, c16: 1e9, c46: 2e9}}");
  write_nrf(0, 3, "z");
  load(NRF);
  expect_source(0, (double[]){0.1, 0, 0, 0.9, 0.2, 0}, 1e12, 0.75, 0.5);
  expect_source(1, (double[]){8, 2, 2.4, 0.2, 0, 0}, 1e12, 0.75, 0.5);
}

Test(import, long_time_functions_stay_in_their_file) {
  const char *text =
      "t\n0 1 0\n1 0 0\n0 0 0\nn\n2\np\n110 230 -740 0 0 0 1 0.5\n110 230 -940 0 0 0 2 0\ns\n0.01 301\nv\n";
  for (int i = 0; i < 2 * 301; i++)
    text = formatted("%s%d\n", text, max_int(0, i < 301 ? 100 - abs(i - 150) : 50 - abs(i - 401)));
  write_text("s.dat", text);
  load(FSRM);
  expect_contains(result.config, "seissol_source: 2, file: \"s.dat\"");
  expect_source(0, (double[]){0, 0, 0, -1, 0, 0}, 100, 2, 0.5);
  expect_source(1, (double[]){0, 0, 0, -1, 0, 0}, 50, 1, 0.5);
  expect_refusal("p.yaml --check --set sources.0.time_function.sampled.seissol_source=3", "s.dat has only 2");
}

Test(import, a_set_up_that_would_lose_its_source_is_refused) {
  expect_no_import("&SourceType Type = 16 /", "would lose its source");
  expect_no_import(FSRM, "s.dat: cannot open");
  write_nrf(0, 3, "depth");
  expect_no_import(NRF, "its variables lack members");
  write_nrf(-3e10, 3, "z");
  expect_no_import(NRF, "subfault 1 has a negative mu");
  write_nrf(NAN, 3, "z");
  expect_no_import(NRF, "numbers that are not finite");
  write_nrf(0, 4, "z");
  expect_no_import(NRF, "subfault 1 has no area, time step or place among the slip rates");
}

Test(import, no_cell_steps_past_fix_time_step) {
  load("&Discretization CFL = 0.3 ClusteredLTS = 2 FixTimeStep = 1d-5 /");
  cr_expect(m.clusters.count == 1 && m.clusters.dt == 1e-5, "%d clusters, dt %g", m.clusters.count, m.clusters.dt);
}

Test(import, steps_receivers_and_outputs_are_carried_over) {
  write_text("r.dat", "100 200 0\n300 200 -50\n");
  load("&Discretization CFL = 0.3 ClusteredLTS = 3 /\n&AbortCriteria EndTime = 2.5d0 /\n"
       "&Output RFileName = 'r.dat' pickdt = 0.02 TimeInterval = 0.5 iOutputMask = 0 1 6*0 1 CheckPointInterval = 1\n"
       " ReceiverComputeRotation = .true. SurfaceOutput = 0 SurfaceOutputInterval = 1 /");
  const problem *p = &m.problem;
  cr_expect(p->cfl == 0.3 && p->stepping.rate == 3 && p->end_time == 2.5);
  cr_expect(m.receivers.count == 2 && m.receivers.interval == 0.02);
  expect_contains(result.config, "variables: [syy, vz]");
  expect_contains(result.config, "checkpoint: {interval: 1}");
  expect_contains(result.config, "rotation]");
  cr_expect_null(strstr(result.config, "  surface:"));
}

Test(import, strain_and_displacement_are_carried_over_with_what_differs) {
  write_text("r.dat", "100 200 0\n");
  load("&Output RFileName = 'r.dat' ReceiverComputeStrain = 1 ReceiverComputeRotation = 1 SurfaceOutput = 1\n"
       " SurfaceOutputInterval = 1 /");
  expect_contains(result.config, "quantities: [stress, velocity, rotation, strain]");
  expect_contains(result.config, "variables: [velocity, displacement]");
  expect_contains(result.remarks, "SeisSol's its rate");
  expect_contains(result.remarks, "SeisSol's the whole curl");
  cr_expect_null(strstr(result.omissions, "Strain"), "%s", result.omissions);
}

/* One set-up in east, north and up, and in north, east and down. The mesh is a box of 600 x 400 x 1000 m. */
static const struct {
  const char *material, *source, *receivers, *output;
} SET_UPS[2] = {
    {"!Any {components: [!GroupFilter {groups: 1, components: !LayeredModel {\n"
     "  map: !AffineMap {matrix: {d: [0, 0, -1]}, translation: {d: 0}}, interpolation: linear,\n"
     "  parameters: [mu, rho, lambda], nodes: {100: [4e9, 2000, 8e9], 400: [1e10, 2600, 2e10]}}},\n"
     "  !ConstantMap {map: {rho: 2500, c11: 4e10, c22: 5e10, c33: 3e10, c12: 1e10, c13: 11e9, c23: 12e9, c44: 7e9,\n"
     "    c55: 8e9, c66: 9e9, c14: 1e9, c35: 2e9, c45: 5e8, c16: 7e8, c46: 3e8}}]}",
     "t\n1e9 4e9 6e9\n4e9 2e9 5e9\n6e9 5e9 3e9\nvelocity\n1e7 2e7 7e7\nn\n1\np\n410 130 -740 0 0 0 1 0\ns\n0.05 "
     "3\nv\n0 1 0\n",
     "530 70 0\n120 310 -260\n", "iOutputMask = 1 0 0 0 1 0 1 0 0 OutputRegionBounds = 0 500 0 300 -800 -100"},
    {"!Any {components: [!GroupFilter {groups: 1, components: !LayeredModel {\n"
     "  map: !AffineMap {matrix: {d: [0, 0, 1]}, translation: {d: 0}}, interpolation: linear,\n"
     "  parameters: [mu, rho, lambda], nodes: {100: [4e9, 2000, 8e9], 400: [1e10, 2600, 2e10]}}},\n"
     "  !ConstantMap {map: {rho: 2500, c22: 4e10, c11: 5e10, c33: 3e10, c12: 1e10, c23: 11e9, c13: 12e9, c55: 7e9,\n"
     "    c44: 8e9, c66: 9e9, c25: -1e9, c34: -2e9, c45: 5e8, c26: 7e8, c56: -3e8}}]}",
     "t\n2e9 4e9 -5e9\n4e9 1e9 -6e9\n-5e9 -6e9 3e9\nvelocity\n2e7 1e7 -7e7\nn\n1\np\n130 410 740 0 0 0 1 0\ns\n0.05 "
     "3\nv\n0 1 0\n",
     "70 530 0\n310 120 260\n", "iOutputMask = 0 1 0 0 0 1 0 1 0 OutputRegionBounds = 0 300 0 500 100 800"}};

static void write_box(bool z_down) {
  write_text("box.yaml", "mesh: {box: {x: [0, 600], y: [0, 400], bottom: -1000, padding: false, layers: [\n"
                         "  {group: 1, top: 0, size: 500}, {group: 2, top: -500, size: 500}]}}\n"
                         "end_time: 1\nmaterials: [{group: others, rho: 2500, vp: 4000, vs: 2000}]\n");
  cr_assert(remove("box.puml.h5") == 0 && remove("box.xdmf") == 0);
  run_well("mesh box.yaml -o box.puml.h5");
  if (z_down) turn_mesh_over("box.puml.h5");
}

Test(import, a_set_up_with_z_down_gives_the_records_of_the_upright_one) {
  for (int z_down = 0; z_down < 2; z_down++) {
    write_box(z_down);
    write_text("m.yaml", SET_UPS[z_down].material);
    write_text("s.dat", SET_UPS[z_down].source);
    write_text("r.dat", SET_UPS[z_down].receivers);
    load(formatted(FSRM "\n&AbortCriteria EndTime = 0.4 /\n&Output RFileName = 'r.dat' TimeInterval = 1 %s /",
                   SET_UPS[z_down].output));
    cr_expect_eq(strstr(result.remarks, "vx, vy, vz are its v2, v1, -v3") != NULL, z_down);
    expect_contains(result.config, "variables: [sxx, syz, vx]");
    expect_contains(result.config, "{x: [0, 500], y: [0, 300], z: [-800, -100]}");
    run_well(formatted("p.yaml --set order=2 -o out%d", z_down));
  }
  for (int i = 1; i <= 2; i++) {
    const char *upright = read_text(formatted("out0/receivers/0000%d.csv", i));
    cr_expect(strcmp(read_text(formatted("out1/receivers/0000%d.csv", i)), upright) == 0);
  }
}

Test(import, a_mesh_with_z_down_has_no_ground_until_it_says_so) {
  write_box(false);
  load("");
  expect_refusal("p.yaml --check --set mesh.axes=north_east_down", "has z up already");
  expect_refusal("box.yaml --check --set mesh.axes=north_east_down", "a box has z up");
  write_box(true);
  const char *check = "p.yaml --check --set order=2 --set receivers.interval=0.1 --set";
  const char *buried = "'receivers.points.a={x: 100, y: 100, depth: 50}'";
  expect_contains(run_well(formatted("%s 'receivers.points.a=[100, 100, 50]'", check)).err, "free surface faces down");
  expect_refusal(formatted("%s %s", check, buried), "seems to be upside down");
  expect_refusal("p.yaml --check --set 'materials=[{group: others, interpolation: layers, table: [{depth: 0, rho: "
                 "2500, vp: 4000, vs: 2000}]}]'",
                 "depths have no ground");
  cr_expect_null(strstr(run_well(formatted("%s %s --set mesh.axes=east_north_up", check, buried)).err, "faces down"));
}

Test(import, a_free_bottom_below_z_0_is_no_sign_of_z_down) {
  cr_assert(remove("box.puml.h5") == 0 && remove("box.xdmf") == 0);
  run_well("mesh box.yaml -o box.puml.h5 --set 'boundaries={top: absorbing, bottom: free_surface}'");
  cr_expect_null(strstr(run_well("box.yaml --check --set order=2 --set 'mesh={file: box.puml.h5}'").err, "faces down"));
}

Test(import, air_at_the_bottom_means_z_down) {
  cr_assert(remove("box.puml.h5") == 0 && remove("box.xdmf") == 0);
  run_well("mesh box.yaml -o box.puml.h5 --set boundaries.top=absorbing --set mesh.box.layers.0.top=100");
  write_text("m.yaml", "!Any {components: [!GroupFilter {groups: 1, components: " ROCK "},\n"
                       "  !ConstantMap {map: {rho: 1.2, mu: 0, lambda: 1.4e5}}]}");
  load("");
  expect_contains(result.config, "axes: north_east_down");
  expect_contains(run_well("p.yaml --check --set order=2 --set mesh.axes=null").err, "air lies at the bottom");
}

Test(import, whatever_is_left_behind_is_named) {
  static const char *const cases[][3] = {
      {ROCK, "&Equations Plasticity = 1 /", "Plasticity: the material lacks plastCo"},
      {ROCK, "&MeshNml ScalingMatrixZ = 0 0 -1 /", "the mesh is not moved or scaled"},
      {ROCK, "&MeshNml MeshFile = 'gone' /", "gone"},
      {ROCK, "&IniCondition cICType = 'Planarwave' /", "initial fields are not imported"},
      {ROCK, "&Output Novelty = 1 /", "Output.Novelty: nothing here stands for"},
      {ROCK, "&Output RFileName = 'gone.dat' /", "gone.dat is not there"},
      {"!LuaMap {returns: [rho]}", "", "m.yaml:1: !LuaMap needs 'function'"},
      {"!Include m.yaml", "", "does a file include itself?"},
      {"!Any {components: !GroupFilter {groups: 1, components: " ROCK "}}", "", "takes the point, in group 2"},
      {"!ASAGI {file: a.nc, parameters: [rho, mu, lambda]}", "", "cannot open a.nc"},
      {"!ConstantMap {map: {rho: 2500, lambda: 2e10, porosity: 0.1}}", "", "there is no poroelasticity"},
      {"!ConstantMap {map: {rho: 2500, c11: 4e10, Qp: 80}}", "&Equations FreqCentral = 1 FreqRatio = 100 /",
       "Qp and Qs of an anisotropic solid are left out"},
      {"!AxisAlignedCuboidalDomainFilter {limits: {z: [-2000, 0]}, components: !AffineMap {\n"
       "  matrix: {rho: [0, 0, 0], c11: [0, 0, -1e6]}, translation: {rho: 2500, c11: 4e10}}}",
       "", "an anisotropic solid must be uniform"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_text("m.yaml", cases[i][0]);
    import(cases[i][1]);
    expect_contains(result.omissions, cases[i][2]);
    expect_contains(result.config, cases[i][2]);
  }
  write_text("m.yaml", ROCK);
  load("&DynamicRupture FL = 0 /\n&Equations Plasticity = F /\n&MeshNml ScalingMatrixZ = 0. 0. 1d0 /");
  expect_contains(result.remarks, "not needed here: ScalingMatrixZ, &DynamicRupture");
}

Test(import, the_command_finds_its_files_from_anywhere_and_overwrites_nothing) {
  cr_assert(mkdir("far \"away\"", 0777) == 0 && rename("box.puml.h5", "far \"away\"/box.h5") == 0);
  import("&MeshNml MeshFile = 'far \"away\"/box' /\n&Equations Plasticity = 1 /");
  expect_contains(run_well("import p.par").err, "not carried over: p.par:4: Equations.Plasticity");
  const char *written = read_text("p.yaml");
  expect_refusal("import p.par", "p.yaml: is there already");
  expect_refusal("import p.par -o m.yaml", "m.yaml: is there already");
  cr_expect(strcmp(read_text("p.yaml"), written) == 0 && strcmp(read_text("m.yaml"), ROCK) == 0);
  cr_assert_eq(mkdir("else", 0777), 0);
  run_well("import p.par -o else/c.yaml");
  run_well("else/c.yaml --check --set order=2");
  run_well("p.yaml --check --set order=2");
  write_text("bad.par", "&AbortCriteria\nEndTime = soon\n/");
  expect_refusal("import bad.par", "bad.par:2: AbortCriteria.EndTime: found 'soon'");
  cr_expect_not(exists("bad.yaml"));
}
