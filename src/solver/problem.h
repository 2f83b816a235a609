/* A plain description of what to simulate. Units are SI, and tension is positive. */
#pragma once

#include "comm/comm.h"
#include "lts/clusters.h"
#include "mesh/locate.h"
#include "solver/time_function.h"

typedef enum unknown { SXX, SYY, SZZ, SXY, SYZ, SXZ, VX, VY, VZ, UNKNOWNS } unknown;
enum { MIN_ORDER = 2, MAX_ORDER = 7 };
typedef enum precision { PRECISION_DOUBLE, PRECISION_SINGLE } precision;

typedef struct material {
  double rho, lambda, mu; /* mu is 0 in a fluid. */
} material;

/* With g the time function, the moment rate is moment * g(t), and the force is force * g(t). A fluid takes only a
 * third of the moment's trace, as a pressure. */
typedef struct point_source {
  mesh_point place;
  double moment[6]; /* In the order of the stresses. A positive trace explodes. */
  double force[3];
  time_function time_function;
} point_source;

/* How slots get from a GPU to another rank. */
typedef enum gpu_transfer { GPU_TRANSFER_AUTO, GPU_TRANSFER_DIRECT, GPU_TRANSFER_HOST } gpu_transfer;

/* On several ranks, each has its own part of the mesh, and the sources and receivers in that part, in input order. */
typedef struct problem {
  const comm *ranks; /* NULL is one rank. */
  comm_mode comm_mode;
  gpu_transfer gpu_transfer;
  const mesh *mesh;
  const material *materials; /* One for each cell and ghost. */
  int order;
  precision precision;
  const char *backend; /* NULL or "auto" takes the fastest. */
  bool plain_launches; /* On a GPU: no graphs. */
  double cfl;
  lts_request stepping;
  /* Those of the whole mesh, but with `of_cell` for this part's cells and ghosts. On one rank it may be NULL, and the
   * solver then finds them from `stepping`. */
  const lts_clusters *clusters;
  double end_time;

  int64_t source_count;
  const point_source *sources;

  int64_t receiver_count;
  const mesh_point *receivers;
  double sample_interval; /* Samples are at 0, interval, ... up to end_time. */
} problem;

/* Rows in each receiver's record. */
int64_t problem_sample_count(const problem *p);

/* The cfl for a user who gives none. It is stable for bricks of any shape, of fluid or solid; see docs/verification.md.
 */
double problem_default_cfl(int order);

/* The largest step that the problem's cfl allows a cell. */
double problem_step_limit(const problem *p, local_index cell);

/* The fixed cost model, in elastic updates: of one update of a cell, and of a tick. */
float problem_update_cost(const material *m);
double problem_tick_cost(void);

/* The clusters that a solver for this problem, on a whole mesh, would use. Allocates no solution. */
status problem_clusters(const problem *p, lts_clusters *out, error *err);
