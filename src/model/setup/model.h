/* Turns a checked config into a problem for the solver: reads the mesh, shares it among the ranks, and places
 * materials, sources and receivers in it. Refuses what is unphysical or inconsistent, at the config's line. Writes
 * nothing. */
#pragma once

#include "grids/projection.h"
#include "physics/attenuation.h"
#include "physics/receivers.h"
#include "physics/sources.h"
#include "setup/clock.h"
#include "setup/faults.h"
#include "setup/materials.h"
#include "setup/memory.h"
#include "setup/mesh.h"
#include "setup/physics.h"
#include "setup/points.h"
#include "setup/stored.h"
#include "setup/values.h"
#include "text/warnings.h"
#include "yaml/tree.h"

/* What holds for all ranks together. */
typedef struct model_whole {
  int64_t cells, fluid_cells, sources, receivers;
  int64_t cells_of_order[MAX_ORDER + 1];
  int64_t padding_cells; /* Those wholly outside the user's box, */
  double padding_share;  /* and their part in the updates. */
  double started_share;  /* The updates up to end_time, over those that there would be if all cells started at once. */
  bounds box;            /* Of the mesh, without its padding. */
  bounds origin;         /* Around the sources, their headroom and the faults: where waves begin. */
  double observed_numbers; /* Those that a checkpoint has for outputs. */
  double imbalance;        /* See partition_imbalance. */
} model_whole;

/* The keys `headroom` and `source_headroom` of `time_stepping`. A run that takes another's steps has none. */
typedef struct model_headroom {
  double speeds;  /* A share. */
  double sources; /* In m. */
} model_headroom;

/* What the orders were chosen by, as far as it holds for all cells: see orders.h. */
typedef struct order_rule {
  unsigned allowed; /* The lower orders, as bits like a problem's. Without any, the rest is not set. */
  double frequency;
  double longest_way; /* From a source to anywhere in the box. */
  bool traps;         /* A slow layer traps waves. */
} order_rule;

/* See air.h. */
typedef struct model_air {
  double greatest_impedance;             /* Of any cell. */
  double source_speed, source_impedance; /* The least of the air around any source, or infinity. */
} model_air;

/* The paths of the files that were read. */
typedef struct model_inputs {
  int64_t count, capacity;
  char **paths;
} model_inputs;

typedef struct model_basis model_basis;

/* Its part in a study of many runs: see basis.h. */
typedef struct model_sharing {
  const model_basis *basis; /* NULL, or that whose projection, table of materials and `meshing` it borrows. */
  int64_t event;            /* Its own, in that one's catalogue. */
  bool is_basis;
  struct event_catalogue *catalogue; /* NULL, or that for all of whose events it is made. */
  struct model_foci *foci;           /* NULL, or the points at which a basis's runs read the strain. */
} model_sharing;

/* One rank's share. `problem` points into the model, so a model is never copied. */
typedef struct model {
  problem problem;
  source_set sources; /* These three are the data of their terms. */
  receiver_set receivers;
  attenuation attenuation;
  model_whole whole;
  model_defaults defaults;
  model_clock clock;
  projection *projection; /* NULL if the config has none. */
  mesh mesh;
  lts_clusters clusters;
  uint8_t *orders; /* The problem's. */
  model_meshing meshing;
  model_materials materials;
  model_air air;
  model_headroom headroom;
  order_rule order_rule;
  model_points points;
  model_physics physics;
  model_faults faults;
  model_inputs inputs;
  model_values values;
  model_memory memory;
  model_sharing sharing;
  warnings warnings; /* The same on all ranks. */
} model;

/* Collective; `ranks` may be NULL. Borrows it and `config`, the root from config_read. Release `out` with model_free,
 * after a failure too. */
status model_load(const node *config, const comm *ranks, model *out, error *err);

typedef struct model_purpose {
  bool runs; /* It is to start on these ranks. One that cannot fit in their memory is refused early. */
  bool is_adjoint;

  /* The ranks of the run that it is a plan of, or 0 unless that is made on one. A box that is too large for one rank
   * gets a coarse mesh, and `meshing.sample` has some of the real cells. */
  int planned_parts;
  double most_meshed; /* If above 0, a box is too large with more cells than this. */
  mesh_listener listener;
} model_purpose;

/* The same for a run, or for its plan. */
status model_load_for(const node *config, const comm *ranks, model_purpose purpose, model *out, error *err);

/* As model_load, for a run that goes on from a checkpoint, if `from` is not NULL. */
status model_resume(const node *config, const comm *ranks, const model_checkpoint *from, model *out, error *err);

/* Not collective. The first steps of model_resume, which need no mesh. */
status model_begin(const node *config, const comm *ranks, const model_checkpoint *from, model *out, error *err);

/* Not collective. The path of the input file that a value names. The model keeps it, and lists it in `inputs`. */
status model_input(model *m, const node *value, const char **path, error *err);

/* Not collective. Lists an input that the config does not name. */
status model_add_input(model *m, const char *path, error *err);

/* Whether its mesh only stands in for one that is too large to plan with. */
static inline bool model_is_stand_in(const model *m) { return m->meshing.sample.count > 0; }

static inline cell_steps model_cell_steps(const model *m, local_index cell) {
  return (cell_steps){lts_start(&m->clusters, cell), m->clusters.of_cell[cell],
                      (uint8_t)problem_order_of(&m->problem, cell)};
}

/* The t of one of the receivers' samples. */
static inline double model_sample_time(const model *m, int64_t sample) {
  return (double)(sample - m->clock.lead_samples) * m->receivers.interval;
}

/* The samples in each receiver's record, or 0 if no rank has a receiver. */
static inline int64_t model_sample_count(const model *m) {
  return m->whole.receivers > 0 ? samples_up_to(m->receivers.interval, m->problem.end_time) : 0;
}

void model_free(model *m); /* Accepts a zeroed model. */
