#include "io/model_parts.h"

#include "io/config_keys.h"

#include <stdlib.h>

/* A key of time_stepping: a number, `auto`, or absent. */
static double stepping_value(const node *stepping, const char *key) {
  const node *value = node_find(stepping, key);
  if (value == NULL) return LTS_DEFAULT;
  return value->choice == CHOICE_AUTO ? LTS_AUTO : value->number;
}

static problem read_settings(const node *config) {
  const node *stepping = node_find(config, "time_stepping"), *exchange = node_find(config, "comm");
  const int order = (int)config_number(config, "order");
  return (problem){.comm_mode = (comm_mode)node_find(exchange, "mode")->choice,
                   .gpu_transfer = (gpu_transfer)node_find(exchange, "gpu_transfer")->choice,
                   .order = order,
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

/* Just above the limit a run is wrong long before it is large enough to be stopped. */
static void doubt_cfl(const node *config, model *m) {
  const double safe = problem_default_cfl(m->problem.order);
  if (m->problem.cfl <= safe) return;
  warn_with(&m->warnings, node_error, node_find(node_find(config, "time_stepping"), "cfl"),
            "at order %d a cfl above %g can be unstable, above all on a box mesh; remove the key, or confirm the end "
            "of the records with it removed",
            m->problem.order, safe);
}

status model_load(const node *config, const comm *ranks, model *out, error *err) {
  *out = (model){.problem = read_settings(config)};
  out->problem.ranks = ranks;
  doubt_cfl(config, out);
  mesh_slice slice = {0};
  status st = model_load_mesh(config, out, &slice, err);
  if (st == OK) st = model_load_materials(config, &slice.mesh, out, err);
  if (st == OK) st = model_take_part(config, &slice, out, err);
  slice_free(&slice);
  return st == OK ? model_load_points(config, out, err) : st;
}

problem model_whole_problem(const model *m) {
  problem p = m->problem;
  p.source_count = m->whole.sources;
  p.receiver_count = m->whole.receivers;
  p.sources = NULL;
  p.receivers = NULL;
  return p;
}

void model_free(model *m) {
  mesh_free(&m->mesh);
  lts_clusters_free(&m->clusters);
  free(m->material_table);
  free(m->materials);
  free(m->sources);
  stations_free(&m->stations);
  free(m->receivers);
  free(m->mesh_path);
  free(m->stations_path);
  *m = (model){0};
}
