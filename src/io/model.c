#include "io/model_parts.h"

#include "base/alloc.h"
#include "io/config_keys.h"

#include <stdlib.h>

/* A key of time_stepping: a number, `auto`, or absent. */
static double stepping_value(const node *stepping, const char *key) {
  const node *value = node_find(stepping, key);
  if (value == NULL) return LTS_DEFAULT;
  return value->choice == CHOICE_AUTO ? LTS_AUTO : value->number;
}

static problem read_settings(const node *config) {
  const node *stepping = node_find(config, "time_stepping");
  const int order = (int)config_number(config, "order");
  return (problem){.order = order,
                   .precision = (precision)node_find(config, "precision")->choice,
                   .backend = node_find(config, "backend")->text,
                   .end_time = config_number(config, "end_time"),
                   .plain_launches = !node_find(node_find(config, "gpu"), "graphs")->choice,
                   .cfl =
                       node_find(stepping, "cfl") != NULL ? config_number(stepping, "cfl") : problem_default_cfl(order),
                   .stepping = {.rate = (int)stepping_value(stepping, "rate"),
                                .clusters = (int)stepping_value(stepping, "clusters"),
                                .dt = stepping_value(stepping, "dt")}};
}

status model_locate(const model *m, const locator *cells, const double position[3], mesh_point *out, error *err) {
  if (locator_find(cells, position, out)) return OK;
  bool within[3];
  for (int d = 0; d < 3; d++) within[d] = m->low[d] <= position[d] && position[d] <= m->high[d];
  const char *hint = "";
  if (within[0] && within[1] && within[2]) hint = "; it may be above the mesh's surface there, so lower it";
  if (position[2] > m->high[2] && -position[2] >= m->low[2]) hint = "; z is up, so a depth is negative";
  return fail(
      err, BAD_INPUT,
      "[%.10g, %.10g, %.10g] is outside the mesh, which spans x %.10g to %.10g, y %.10g to %.10g and z %.10g to "
      "%.10g m%s",
      position[0], position[1], position[2], m->low[0], m->high[0], m->low[1], m->high[1], m->low[2], m->high[2], hint);
}

/* A point on a fluid-solid face goes to the solid. */
static status load_points(const node *config, model *m, error *err) {
  bool *solid = alloc_array(m->mesh.cell_count, sizeof *solid);
  if (solid == NULL) return fail_memory(err);
  for (local_index c = 0; c < m->mesh.cell_count; c++) solid[c] = m->materials[c].mu > 0;
  locator *cells = NULL;
  status st = locator_create(&m->mesh, solid, &cells, err);
  if (st == OK) st = model_load_sources(config, cells, m, err);
  if (st == OK) st = model_load_receivers(config, cells, m, err);
  locator_destroy(cells);
  free(solid);
  return st;
}

/* Just above the limit a run is wrong long before it is large enough to be stopped. */
static void doubt_cfl(const node *config, model *m) {
  const double safe = problem_default_cfl(m->problem.order);
  if (m->problem.cfl <= safe) return;
  warn_with(&m->warnings, node_error, node_find(node_find(config, "time_stepping"), "cfl"),
            "at order %d a cfl above %g can be unstable, above all on a box mesh; remove the key, or confirm the end "
            "of the records with it removed",
            m->problem.order, safe);
}

status model_load(const node *config, model *out, error *err) {
  *out = (model){.problem = read_settings(config)};
  doubt_cfl(config, out);
  status st = model_load_mesh(config, out, err);
  if (st == OK) st = model_load_materials(config, out, err);
  return st == OK ? load_points(config, out, err) : st;
}

void model_free(model *m) {
  mesh_free(&m->mesh);
  free(m->materials);
  free(m->sources);
  stations_free(&m->stations);
  free(m->receivers);
  free(m->mesh_path);
  free(m->stations_path);
  *m = (model){0};
}
