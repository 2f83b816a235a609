/* Turns a checked config into a problem for the solver: reads the mesh, and places materials, sources and receivers
 * in it. Refuses what is unphysical or inconsistent, at the config's line. Writes nothing. */
#pragma once

#include "io/stations.h"
#include "io/tree.h"
#include "solver/problem.h"

/* `problem` points into the model, so a model is never copied. */
typedef struct model {
  problem problem;
  mesh mesh;
  double low[3], high[3]; /* The corners of the box around the mesh. */
  material *materials;
  point_source *sources;
  stations stations; /* In the order of the problem's receivers. */
  mesh_point *receivers;
  char *mesh_path, *stations_path; /* The files that were read, or NULL. */
  warnings warnings;
} model;

/* Borrows `config`, the root from config_read. Release `out` with model_free, after a failure too. */
status model_load(const node *config, model *out, error *err);

void model_free(model *m); /* Accepts a zeroed model. */
