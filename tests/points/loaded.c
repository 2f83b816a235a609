#include "loaded.h"

model loaded;
static tree config;

static void unload(void) {
  model_free(&loaded);
  tree_free(&config);
}

void loaded_finish(void) {
  unload();
  scratch_leave();
}

const char *loaded_outcome(const char *const *settings) {
  unload();
  write_text("c.yaml", FLAT_CASE);
  write_text("slope.xyz", SLOPE_GRID);
  int count = 0;
  while (settings[count] != NULL) count++;
  error err;
  status st = config_read("c.yaml", settings, count, &config, &err);
  if (st == OK) st = model_load(config.root, NULL, &loaded, &err);
  cr_assert_neq(st, FAILED, "%s", err.message);
  if (st != OK) return formatted("refused: %s", err.message);
  const char *text = "";
  for (int64_t i = 0; i < loaded.warnings.count && i < MAX_WARNINGS; i++)
    text = formatted("%s%s\n", text, loaded.warnings.kept[i].message);
  return text;
}

void expect_at(const mesh_point *point, double x, double y, double z) {
  double at[3];
  mesh_cell_position(&loaded.mesh, point->cell, point->barycentric, at);
  cr_expect_lt(fabs(at[0] - x) + fabs(at[1] - y) + fabs(at[2] - z), 1e-6, "at (%.9g, %.9g, %.9g), not (%g, %g, %g)",
               at[0], at[1], at[2], x, y, z);
}
