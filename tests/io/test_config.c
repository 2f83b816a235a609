/* One mistake at a time in a valid config: each must be refused at its line, with its cause or remedy. */
#include "../support/sample.h"
#include "../support/scratch.h"

#include "config/config.h"
#include "setup/model.h"

ScratchSuite(config);

typedef struct mistake {
  const char *old, *new_text;
  int line;
  const char *message;
} mistake;

static void expect_messages(const mistake *cases, int count, status expected) {
  for (const mistake *c = cases; c < cases + count; c++) {
    write_sample("c.yaml", c->old, c->new_text);
    tree config;
    model m = {0};
    error err = {{0}};
    status st = config_read("c.yaml", NULL, 0, &config, &err);
    if (st == OK) st = model_load(config.root, NULL, &m, &err);
    cr_expect_eq(st, expected, "\"%s\" gave status %d: %s", c->new_text, st, err.message);
    const char *message = st == OK ? m.warnings.kept[0].message : err.message;
    expect_contains(message, c->line > 0 ? formatted("c.yaml:%d: ", c->line) : "c.yaml: ");
    expect_contains(message, c->message);
    model_free(&m);
    tree_free(&config);
  }
}

Test(config, unknown_keys_come_with_a_suggestion) {
  static const mistake cases[] = {
      {"order", "ordre", 10, "ordre: unknown key; did you mean 'order'?"},
      {"end_time", "EndTime", 11, "did you mean 'end_time'?"},
      {"rho: 2500", "density: 2500", 14, "materials.0.density: unknown key; did you mean 'rho'?"},
      {"vp: 340", "Vp: 340", 15, "did you mean 'vp'?"},
      {"center", "centre", 19, "did you mean 'center'?"},
      {"order: 4", "cfl: 0.4", 10, "it belongs under 'time_stepping'"},
      {"rate: 2", "order: 2", 12, "it belongs at the top level"},
      {"rate: 2", "banana: 2", 12, "the keys here are: cfl, rate, dt, max_dt, clusters"},
      {"rate: 2", "rate:2", 12, "put a space after the colon"},
      {"rho: 1.25", "rho: 1,25", 15, "a comma splits a number"},
      {"order: 4", "boundaries: {tpo: absorbing}", 10, "did you mean 'top'?"},
      {"order: 4", "comm: {mode: threads}", 10, "did you mean 'thread'"},
      {"order: 4", "boundaries: {top: absorb}", 10, "did you mean 'absorbing'?"},
      {"order: 4", "boundaries: {top: free-surface}", 10, "did you mean 'free_surface'?"},
  };
  expect_messages(cases, COUNT_OF(cases), BAD_INPUT);
}

Test(config, a_key_of_several_shapes_is_checked_as_the_shape_that_it_has) {
  static const mistake cases[] = {
      {"top: 0", "top: [0]", 8, "found a list of 1; give"},
      {"top: 0", "top: 1e10", 8, "a number from -1e9 to 1e9"},
      {"top: 0", "top: terrain.asc", 8, "cannot open terrain.asc"},
      {"top: 0", "top: {fiel: terrain.asc}", 8, "did you mean 'file'?"},
      {"group: 1, rho", "group: remaining, rho", 14, "; or all groups that have no material of their own: others"},
      {"group: 1, rho", "group: 1.5, rho", 14, "a whole number"},
  };
  expect_messages(cases, COUNT_OF(cases), BAD_INPUT);
}

Test(config, wrong_types_ranges_and_gaps) {
  static const mistake cases[] = {
      {"order: 4", "order: 8", 10, "a whole number from 2 to 7"},
      {"order: 4", "order: 4.5", 10, "a whole number"},
      {"order: 4", "order: [4]", 10, "found a list of 1"},
      {"order: 4", "order:", 10, "found nothing"},
      {"order: 4", "precision: half", 10, "double or single"},
      {"0.5", "0.5 s", 11, "with no unit"},
      {"0.5", "0", 11, "above 0"},
      {"0.5", ".nan", 11, "found '.nan'"},
      {"rate: 2", "cfl: 1.01", 12, "at most 1"},
      {"rate: 2", "rate: 0", 12, "or auto"},
      {"rate: 2", "dt: -1", 12, "above 0"},
      {"rate: 2", "cfl: auto", 12, "found 'auto'"},
      {"30, 70, -900", "30, 70", 17, "a list of 3 numbers"},
      {"sigma: 0.05", "sigma: 0", 19, "above 0"},
      {"end_time: 0.5\n", "", 0, "'end_time' is missing"},
      {"rho: 2500, ", "", 14, "'rho' is missing"},
      {"  - position", "    position", 16, "with '- ' before each item"},
  };
  expect_messages(cases, COUNT_OF(cases), BAD_INPUT);
}

Test(config, impossible_meshes) {
  static const mistake cases[] = {
      {"  box:", "  file: a.msh\n  box:", 1, "either 'file' or 'box'"},
      {"-1000, 1000", "1000, -1000", 3, "the lower one first"},
      {"bottom: -2000", "bottom: 2000", 7, "a depth is negative"},
      {"top: 0", "top: 1000", 8, "from the top down"},
      {"size: 500", "size: 0.5", 2, "mesh.box"},
      {"order: 4", "boundaries: {west: periodic}", 10, "make 'east' periodic too"},
      {"order: 4", "boundaries: {sides: periodic, y_max: absorbing}", 10, "make 'north' periodic too"},
      {"order: 4", "boundaries: {top: absorbing, z_max: absorbing}", 10, "the same side as 'top'"},
      {"order: 4", "boundaries: {top: locked}", 10, "between two cells"},
      {"order: 4", "boundaries: {top: fault}", 10, "between two cells"},
      {"order: 4", "boundaries: {sides: sea_surface}", 10, "only the top"},
      {"order: 4", "boundaries: {105: absorbing}", 10, "a box has no such side"},
  };
  expect_messages(cases, COUNT_OF(cases), BAD_INPUT);
}

Test(config, unphysical_materials) {
  static const mistake cases[] = {
      {"vp: 4000, vs: 2000", "vp: 4, vs: 2", 14, "not km/s"},
      {"vs: 2000", "vs: 2", 14, "materials.0.vs: 2 m/s is too slow"},
      {"vp: 4000", "vp: 4", 14, "is vp in km/s?"},
      {"vp: 4000", "vp: 400000", 14, "too fast"},
      {"vp: 4000", "vp: 1e300", 14, "too fast"},
      {"vp: 340", "vp: 0.34", 15, "not km/s"},
      {"rho: 2500", "rho: 2.5", 14, "in g/cm^3, write 2500"},
      {"rho: 2500, vp: 4000, vs: 2000", "rho: 2.5, vp: 4, vs: 2", 14, "g/cm^3"},
      {"rho: 1.25, vp: 340", "rho: 1.03, vp: 1500", 15, "in g/cm^3, write 1030"},
      {"rho: 2500", "rho: 2.5e6", 14, "too dense"},
      {"rho: 2500", "rho: -2500", 14, "above 0"},
      {"vp: 4000, vs: 2000", "lambda: 20, mu: 10", 14, "in Pa, not GPa"},
      {"vp: 4000", "vp: 2309", 14, "bulk modulus"},
      {"vp: 4000, vs: 2000", "vp: 2000, vs: 4000", 14, "swapped"},
      {"vp: 4000, vs: 2000", "lambda: -7e9, mu: 1e10", 14, "bulk modulus"},
      {"vs: 2000", "mu: 1e10", 14, "either vp and vs, or lambda and mu"},
      {", vs: 0", "", 15, "a fluid has vs or mu 0"},
      {"group: 2, rho", "group: 3, rho", 13, "group 2, which has no material"},
      {"group: 2, rho", "group: 1, rho", 15, "group 1 has two materials"},
  };
  expect_messages(cases, COUNT_OF(cases), BAD_INPUT);
}

#define TENSOR "moment_tensor: {xx: 1e12, yy: 2e12, zz: 3e12, xy: 4e12, yz: 5e12, xz: 6e12}"

Test(config, impossible_sources_and_receivers) {
  static const mistake cases[] = {
      {"-900", "1900", 17, "z is up, so a depth is negative"},
      {"[30,", "[3000,", 17, "spans x -1000 to 1000, y -1500 to 1500 and z -2000 to 1000"},
      {"-900", "900", 17, "in a fluid (group 2)"},
      {TENSOR, TENSOR "\n    force: [0, 0, 1]", 17, "just one of"},
      {TENSOR, TENSOR "\n    magnitude: 5", 17, "just one of"},
      {TENSOR, "", 17, "just one of"},
      {TENSOR, "strike: 0\n    dip: 90\n    magnitude: 5", 17, "'rake' is missing"},
      {TENSOR, "strike: 0\n    dip: 90\n    rake: 0", 17, "either 'magnitude'"},
      {TENSOR, "dip: 120", 18, "from 0 to 90"},
      {TENSOR, "magnitude: 1e15", 18, "to 11"},
      {"300, 50", "300, 1001", 24, "receiver 'air' at [200, 300, 1001] is outside the mesh"},
      {"0.01", "1e-9", 21, "5e+08 samples"},
      {"air:", "Ground:", 24, "share a file with another (c.yaml:23: 'ground')"},
      {"air:", "a/../../b:", 24, "has a slash"},
      {"air:", "..:", 24, "starts with a dot"},
      {"air:", "\"a\\nb\":", 24, "has a control character"},
      {"  points:", "  file: absent.csv\n  points:", 22, "cannot open absent.csv"},
  };
  expect_messages(cases, COUNT_OF(cases), BAD_INPUT);
}

Test(config, doubtful_input_runs_with_a_warning) {
  static const mistake cases[] = {
      {"center: 0.25", "center: 25", 19, "after end_time"},
      {TENSOR, "force: [0, 0, 0]", 17, "all its components are 0"},
      {"sources:", "  - {group: 7, rho: 1000, vp: 1500, vs: 0}\nsources:", 16, "no cells of group 7"},
      {"rate: 2", "cfl: 0.5", 12, "above 0.46 can be unstable"},
  };
  expect_messages(cases, COUNT_OF(cases), OK);
}
