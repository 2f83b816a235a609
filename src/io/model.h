/* Turns a checked config into a problem for the solver: reads the mesh, shares it among the ranks, and places
 * materials, sources and receivers in it. Refuses what is unphysical or inconsistent, at the config's line. Writes
 * nothing. */
#pragma once

#include "io/stations.h"
#include "io/tree.h"
#include "solver/problem.h"

/* What holds for all ranks together. */
typedef struct model_whole {
  int64_t cells, fluid_cells, sources, receivers;
  bounds box;
  double imbalance; /* See partition_imbalance. */
} model_whole;

/* One rank's share. `problem` points into the model, so a model is never copied. */
typedef struct model {
  problem problem;
  model_whole whole;
  mesh mesh;
  lts_clusters clusters;
  struct material_entry *material_table;
  material *materials;
  point_source *sources;
  stations stations; /* In the order of the problem's receivers. */
  mesh_point *receivers;
  char *mesh_path, *stations_path; /* The files that were read, or NULL. */
  warnings warnings;               /* The same on all ranks. */
} model;

/* Collective; `ranks` may be NULL. Borrows it and `config`, the root from config_read. Release `out` with model_free,
 * after a failure too. */
status model_load(const node *config, const comm *ranks, model *out, error *err);

/* The problem with all ranks' counts of sources and receivers. It is for sizes only: its lists are NULL. */
problem model_whole_problem(const model *m);

void model_free(model *m); /* Accepts a zeroed model. */
