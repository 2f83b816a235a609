/* easi's components, against values worked out by hand and the laws that its stresses obey. */
#include "evaluating.h"

#include <netcdf.h>

ValueSuite(easi);

#define A "{easi: e.yaml, parameter: a}"

static double a_of(const char *easi, double x, double y, double z) {
  write_text("e.yaml", easi);
  return value_of(A, x, y, z);
}

static void expect_refused(const char *easi, const char *message) {
  write_text("e.yaml", easi);
  expect_refused_value(A, message);
}

#define IS(value) "components: !ConstantMap {map: {a: " #value "}}}\n"

Test(easi, the_first_filter_that_takes_a_point_gives_its_value) {
  const char *easi =
      "!Any\ncomponents:\n"
      "- !GroupFilter {groups: [3, 65], " IS(1) "- !SphericalDomainFilter {radius: 5, centre: {z: -10, x: 1, y: "
                                                "0}, " IS(2) "- !AxisAlignedCuboidalDomainFilter {limits: {z: [-20, "
                                                             "0], x: [-.inf, .inf], y: [0, 1]}, " IS(.inf);
  cr_expect_eq(a_of(easi, 4, 0, -14), 2);
  cr_expect_eq(a_of(easi, 4, 0, -20), INFINITY);
  double value = 0;
  cr_expect(try_value("{easi: e.yaml, parameter: a, scale: -3}", 65, (double[]){4, 0, -14}, &value) == OK &&
            value == -3);
  expect_refused(easi, "c.yaml:4: prestress.xx: at (100, 200, -300): e.yaml:1: none of its components takes the point");
}

Test(easi, inputs_go_by_the_order_of_their_names) {
  const char *easi =
      "!AffineMap {matrix: {v: [0, 0, 2], u: [1, 1, 0]}, translation: {u: 1, v: 5}, components:\n"
      "  !AffineMap {matrix: {w: [1, 100]}, translation: {w: 0}, components: !PolynomialMap {map: {a: [2, 0, 1]}}}}";
  cr_expect_eq(a_of(easi, 1, 2, -2), 2 * 104 * 104 + 1);
  cr_expect_eq(value_of("{easi: e.yaml, parameter: a, axes: north_east_down}", 2, 1, 2), 2 * 104 * 104 + 1);
}

Test(easi, a_switch_reads_only_the_branch_that_is_asked_for) {
  write_text("part.yaml",
             "!EvalModel {parameters: [q, p], components: !FunctionMap {map: {a: return p - q;}},\n"
             "  model: !Switch {p: !ConstantMap {map: {p: 7}}, [q, r]: !FunctionMap {map: {q: return z;}}}}");
  cr_expect_eq(a_of("!Switch {[ab, b]: !ASAGI {file: gone.nc}, [c, a]: !Include part.yaml}", 0, 0, -2), 9);
  expect_refused("!Switch {[b]: !ConstantMap {map: {a: 1}}}", "e.yaml gives no parameter 'a'");
  expect_refused("!Switch {[a]: !Include gone.yaml}", "gone.yaml is not there");
}

Test(easi, a_node_belongs_to_the_layer_below_it) {
  static const char *const ways[] = {"lower", "upper", "linear"};
  static const double z[] = {-9, -4, -3, 0, 5}, wanted[3][5] = {{1, 1, 1, 1, 9}, {1, 1, 9, 9, 9}, {1, 1, 3, 9, 9}};
  for (int how = 0; how < 3; how++) {
    const char *easi = formatted("!LayeredModel {map: !FunctionMap {map: {h: return z;}}, interpolation: %s,\n"
                                 "  parameters: [b, a], nodes: {0: [0, 9], -4: [0, 1]}}",
                                 ways[how]);
    for (int i = 0; i < 5; i++) cr_expect_eq(a_of(easi, 0, 0, z[i]), wanted[how][i], "%s at %g", ways[how], z[i]);
  }
}

Test(easi, a_function_map_is_c) {
  const char *easi =
      "!FunctionMap\nmap:\n  a: |\n"
      "    end = x - y - z / 2 / 2;\n"
      "    if (end > 0 && (y < 0 || y != 2)) { return 1 / 2; } else if (x == 0) { x = 3; } else { return 1 / 0; }\n"
      "    return pow(x, 2.) + round(end);\n";
  cr_expect_eq(a_of(easi, 5, 1, 0), 0.5);
  cr_expect_eq(a_of(easi, 0, 1, 6), 9 - 3);
  cr_expect_eq(a_of(easi, 5, 2, 0), INFINITY);
  expect_refused("!FunctionMap {map: {a: return w;}}", "e.yaml:1: map.a: 'w' is not known");
  expect_refused("!FunctionMap {map: {a: 'if (x < 0) { return 1; }'}}", "it returns no number");
}

static const char *lua(const char *body) {
  return formatted("!LuaMap\nreturns: a\nfunction: |\n  function f(p)\n  %s\n  end\n", body);
}

Test(easi, lua_has_math_and_nothing_else) {
  cr_expect_eq(a_of(lua("return {a = math.pow(p.x, 2) + p[3] + math.tanh(0)}"), 3, 0, -1), 8);
  cr_expect_eq(a_of(lua("return {a = (io or os or load or dofile or require or string or debug or pcall or "
                        "math.random) and 1 or 0}"),
                    0, 0, 0),
               0);
  expect_refused(lua("return {a = p.w + 1}"), "e.yaml:3: function: in its line 2: attempt to perform arithmetic");
  expect_refused(lua("return {b = 1}"), "it returns no number for 'a'");
  expect_refused(lua("return {a = }"), "in its line 2: unexpected symbol");
  expect_refused(lua("while true do end"), "stopped after 1000000 instructions");
  expect_refused(lua("local s = 'x' while true do s = s .. s end"), "needs over 16 MiB");
  expect_refused(lua("math.k = (math.k or 0) + 1 return {a = math.k}"), "two answers at one point");
  expect_refused(lua("math.t = {} for i = 1, 1e5 do math.t[i] = i end return {a = 1}"), "keeps over 256 KiB");
  expect_refused(lua("return {a = 0 / 0}"), "a is not a number at (100, 200, -300)");
}

Test(easi, no_point_sees_the_globals_of_another) {
  cr_assert_eq(a_of(lua("n = (n or 0) + 1 return {a = n}"), 0, 0, 0), 1);
  const double at[3][3] = {{0}};
  double values[3];
  const node *given = node_find(node_find(config.root, "prestress"), "xx");
  cr_assert_eq(model_value(&loaded, given, 1, 3, at, values, &problem_found), OK);
  cr_expect(values[0] == 1 && values[1] == 1 && values[2] == 1);
}

/* Two floats at each node of a plane: 1, and offset + u + 10 v. v falls. */
static void write_asagi(const char *path, float width, float offset) {
  const float u[3] = {0, width / 2, width}, v[2] = {2, 0};
  float data[2][3][2];
  for (int i = 0; i < 6; i++)
    memcpy(data[i / 3][i % 3], (float[]){1, offset + u[i % 3] + 10 * v[i / 3]}, sizeof **data);
  int file = 0, dimensions[2], variables[3], type = 0;
  cr_assert_eq(nc_create(path, NC_NETCDF4, &file), NC_NOERR);
  nc_def_dim(file, "v", 2, &dimensions[0]);
  nc_def_dim(file, "u", 3, &dimensions[1]);
  nc_def_var(file, "v", NC_FLOAT, 1, &dimensions[0], &variables[0]);
  nc_def_var(file, "u", NC_FLOAT, 1, &dimensions[1], &variables[1]);
  nc_def_compound(file, sizeof **data, "pair", &type);
  nc_insert_compound(file, type, "first", 0, NC_FLOAT);
  nc_insert_compound(file, type, "second", sizeof(float), NC_FLOAT);
  nc_def_var(file, "data", type, 2, dimensions, &variables[2]);
  nc_put_var(file, variables[0], v);
  nc_put_var(file, variables[1], u);
  nc_put_var(file, variables[2], data);
  cr_assert_eq(nc_close(file), NC_NOERR);
}

#define PLANE "!AffineMap\nmatrix: {p: [1, 0, 0], q: [0, 0, -1]}\ntranslation: {p: 0, q: 0}\ncomponents:\n"

Test(easi, a_coarse_grid_fills_what_a_fine_one_leaves) {
  write_asagi("fine.nc", 2, 100);
  write_asagi("coarse.nc", 8, 200);
  const char *easi = PLANE "- !ASAGI {file: fine.nc, parameters: [b, a]}\n"
                           "- !ASAGI {file: coarse.nc, parameters: [b, a], interpolation: nearest}\n"
                           "- !Any {" IS(7);
  cr_expect_eq(a_of(easi, 1.5, 0, -0.5), 106.5);
  cr_expect_eq(a_of(easi, 3, 0, -1.5), 224);
  cr_expect_eq(a_of(easi, 1, 0, -2.5), 7);
  expect_refused(PLANE "- !ASAGI {file: fine.nc, parameters: [a]}", "the grid has 2 values at a node");
  expect_refused(PLANE "- !ASAGI {file: fine.nc, parameters: [a], var: w}", "has no variable 'w'");
}

Test(easi, a_scec_file_is_interpolated) {
  write_text("f.txt", "1 2\n1 1 4 2\n0 0 0 0 0 0\n1 0 4 0 20 0 0 0 0 0 0 0 0 0\n0 0 0 0 10 0 0 0 0 0 0 0 0 0\n"
                      "0 1 0 2 30 0 0 0 0 0 0 0 0 8\n1 1 4 2 40 0 0 0 0 0 0 0 0 8\n");
  write_text("e.yaml", PLANE "  !SCECFile {file: f.txt}");
  cr_expect_eq(value_of("{easi: e.yaml, parameter: s_normal}", 1, 0, -1), 22.5);
  cr_expect_eq(value_of("{easi: e.yaml, parameter: forced_rupture_time}", -1, 0, -9), 8);
}

/* The stress, and on a plane its R: the drop of stress as a share of the drop of strength. */
static double ratio_on(const char *component, const char *constants, double strike, double dip, double s[6]) {
  static const char *const names[] = {"xx", "yy", "zz", "xy", "yz", "xz"};
  write_text("e.yaml",
             formatted("%s {constants: {mu_s: 0.6, mu_d: 0.1, cohesion: 0, s2ratio: 0.3, %s}}", component, constants));
  for (int k = 0; k < 6; k++) s[k] = value_of(formatted("{easi: e.yaml, parameter: b_%s}", names[k]), 0, 0, 0);
  const double n[3] = {cos(strike) * sin(dip), -sin(strike) * sin(dip), cos(dip)};
  const double t[3] = {s[0] * n[0] + s[3] * n[1] + s[5] * n[2], s[3] * n[0] + s[1] * n[1] + s[4] * n[2],
                       s[5] * n[0] + s[4] * n[1] + s[2] * n[2]};
  const double normal = fabs(t[0] * n[0] + t[1] * n[1] + t[2] * n[2]);
  return (sqrt(t[0] * t[0] + t[1] * t[1] + t[2] * t[2] - normal * normal) - 0.1 * normal) / (0.5 * normal);
}

Test(easi, a_stress_loads_its_best_plane_as_asked) {
  const double angle = M_PI / 4 - atan(0.6) / 2;
  double s[6];
  double ratio = ratio_on("!OptimalStress", "strike: 30, dip: 50, rake: 70, R: 0.7, effectiveConfiningStress: 9",
                          30 * DEGREE, 50 * DEGREE, s);
  expect_near(ratio, 0.7, 1e-12);
  expect_near(s[0] + s[1] + s[2], -27, 1e-12);
  ratio = ratio_on("!AndersonianStress", "SH_max: 20, S_v: 2, S: 1.5, sig_zz: -9", 20 * DEGREE + angle, M_PI / 2, s);
  expect_near(ratio, 0.4, 1e-12);
  cr_expect(s[2] == -9 && s[4] == 0);
  ratio = ratio_on("!STRESS_STR_DIP_SLIP_AM", "strike: 30, dip: 20, R: 0.7, s_zz: 9, DipSlipFaulting: 1", 30 * DEGREE,
                   20 * DEGREE, s);
  expect_near(ratio, 0.7, 1e-12);
  expect_near(s[2], 1, 1e-12);
}
