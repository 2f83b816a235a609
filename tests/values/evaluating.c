#include "evaluating.h"

tree config;
model loaded;
error problem_found;

static void unload(void) {
  model_free(&loaded);
  tree_free(&config);
}

void finish_evaluating(void) {
  unload();
  scratch_leave();
}

status load_box(const char *materials, const char *more) {
  unload();
  write_text("c.yaml", formatted("mesh: {box: {x: [-1000, 1000], y: [-1000, 1000], bottom: -2000, layers: [{group: 1, "
                                 "top: 0, size: 1000}], padding: false}}\n"
                                 "materials: [%s]\nend_time: 1\n%s\norder: 2\n",
                                 materials != NULL ? materials : "{group: 1, rho: 2700, vp: 6000, vs: 3400}", more));
  TRY(config_read("c.yaml", NULL, 0, &config, &problem_found));
  return model_load(config.root, NULL, &loaded, &problem_found);
}

status try_value(const char *yaml, int32_t group, const double position[3], double *out) {
  TRY(load_box(NULL, formatted("prestress: {xx: %s}", yaml)));
  const node *given = node_find(node_find(config.root, "prestress"), "xx");
  return model_value(&loaded, given, group, 1, (const double(*)[3])position, out, &problem_found);
}

double value_of(const char *yaml, double x, double y, double z) {
  double value = NAN;
  cr_expect_eq(try_value(yaml, 1, (const double[]){x, y, z}, &value), OK, "%s", problem_found.message);
  return value;
}

void expect_refused_value(const char *yaml, const char *message) {
  problem_found.message[0] = '\0';
  cr_expect_eq(try_value(yaml, 1, (const double[]){100, 200, -300}, &(double){0}), BAD_INPUT, "%s", yaml);
  expect_contains(problem_found.message, message);
}
