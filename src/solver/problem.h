/* A plain description of what to simulate. Units are SI. */
#pragma once

#include "comm/comm.h"
#include "lts/clusters.h"
#include "mesh/locate.h"

enum { MIN_ORDER = 2, MAX_ORDER = 7 };
typedef enum precision { PRECISION_DOUBLE, PRECISION_SINGLE } precision;

static inline const char *precision_name(precision p) { return p == PRECISION_SINGLE ? "single" : "double"; }

/* Whatever its own unknowns, every equation shows the solution as this many *components*. The physics names them. */
enum { COMPONENTS = 9, INTEGRALS = 3 };

typedef struct material material; /* The solver only hands these to the physics. */
typedef struct equation equation;
typedef struct face_law face_law;
typedef struct face_group face_group;
typedef struct term term;

enum { MAX_EQUATIONS = 4, MAX_FACE_LAWS = 8, MAX_FACE_GROUPS = 6, MAX_TERMS = 16 };

/* All that the kernels can do. Each list ends with NULL. */
typedef struct physics {
  size_t material_bytes;
  const equation *equations[MAX_EQUATIONS + 1];
  const face_law *face_laws[MAX_FACE_LAWS + 1];
  const term *terms[MAX_TERMS + 1];
} physics;

/* Values at the same points in many cells, at start, start + interval, ... up to end_time. */
typedef struct point_sampler {
  double start, interval;
  int64_t cell_count;
  const local_index *cells; /* A cell may be listed more than once. */
  const uint8_t *pattern;   /* Of each listed cell, or NULL if all have the first. */
  int pattern_count, points;
  const double (*barycentric)[4]; /* `points` of them for each pattern. */
  int column_count;
  const double (*columns)[COMPONENTS]; /* Each value is a weighted sum of the components. */
  /* NULL, or further weights: of the last three components' integrals over time. A term must keep those. */
  const double (*integral_columns)[INTEGRALS];

  /* Gets each sample as [column][listed cell][point], in order of time, on the thread that steps. All ranks call it
   * together, with no message in flight, and it must fail on all or none. At a sync tick all that lies before its time
   * has been handed over, and nothing else; only the last also gives what is at its time. */
  status (*take)(void *context, int64_t sample, const float *values, error *err);
  void *context;
} point_sampler;

enum { MAX_SAMPLERS = 8 };

/* How slots get from a GPU to another rank. */
typedef enum gpu_transfer { GPU_TRANSFER_AUTO, GPU_TRANSFER_DIRECT, GPU_TRANSFER_HOST, GPU_TRANSFER_NCCL } gpu_transfer;

/* On several ranks, each has its own part of the mesh. All use the same terms and samplers. */
typedef struct problem {
  const comm *ranks; /* NULL is one rank. */
  comm_mode comm_mode;
  gpu_transfer gpu_transfer;
  double comm_timeout; /* The seconds after which a silent host ends the job. 0 is never. */

  const physics *physics;
  const mesh *mesh;
  const material *materials;        /* One for each cell and ghost. */
  const void *term_data[MAX_TERMS]; /* Of each of the physics' terms, or NULL if it is not used. */

  int order;             /* The highest. Cells with a source, or with a face of a group, must have it and start at 0. */
  const uint8_t *orders; /* Of each cell and ghost, or NULL if all have that. */
  unsigned lower_orders; /* Has the bit 1 << n for each lower order n that a cell of any rank has. */
  precision precision;
  const char *backend; /* NULL or "auto" takes the fastest. */
  bool plain_launches; /* On a GPU: no graphs. */

  double cfl;    /* SeisSol's Courant number, or 0 for each cell's own stable step. */
  double max_dt; /* 0, or a cap on the limits of all cells. */
  lts_request stepping;
  /* Those of the whole mesh, but with `of_cell` for this part's cells and ghosts. On one rank it may be NULL, and the
   * solver then finds them from `stepping`. */
  const lts_clusters *clusters;
  double end_time;

  int face_group_count;
  const face_group *face_groups[MAX_FACE_GROUPS];

  int sampler_count;
  const point_sampler *samplers[MAX_SAMPLERS];
} problem;

bool physics_has_term(const physics *known, const term *t);

/* Gives the problem one of its physics' terms, or takes it away if `data` is NULL. The term's header says what that
 * points to. It is borrowed. */
void problem_use_term(problem *p, const term *t, const void *data);
const void *problem_term_data(const problem *p, const term *t); /* NULL if it is not used. */

/* The rate at which all its terms together damp what a cell holds. */
double problem_damping_rate(const problem *p, local_index cell);

void problem_add_sampler(problem *p, const point_sampler *s); /* Borrows it. */

/* Of a cell or a ghost. */
static inline const material *problem_material(const problem *p, local_index cell) {
  return (const material *)((const char *)p->materials + (size_t)cell * p->physics->material_bytes);
}

static inline int problem_order_of(const problem *p, local_index cell) {
  return p->orders != NULL ? p->orders[cell] : p->order;
}
static inline bool problem_has_order(const problem *p, int order) {
  return order == p->order || (p->lower_orders >> order & 1) != 0;
}

/* Positions in the list of equations: the first that suits a material, and the one that a cell has. They differ if a
 * neighbour's takes the cell over. */
int physics_equation_of(const physics *known, const material *m);
int problem_equation_of(const problem *p, local_index cell);

/* Lists the equations' media, each once, and returns their number. */
int physics_media(const physics *known, const char *media[MAX_EQUATIONS]);

/* Of the samples at 0, interval, ... up to end_time: how many there are, and how many lie before a tick's time. */
int64_t samples_up_to(double interval, double end_time);
int64_t samples_before(double interval, int64_t tick, double dt);

/* The same for a sampler's. */
int64_t sampler_samples_up_to(const point_sampler *s, double end_time);
int64_t sampler_samples_before(const point_sampler *s, int64_t tick, double dt);
