/* A plain description of what to simulate. Units are SI, and tension is positive. */
#pragma once

#include "comm/comm.h"
#include "lts/clusters.h"
#include "mesh/locate.h"
#include "solver/time_function.h"

typedef enum unknown { SXX, SYY, SZZ, SXY, SYZ, SXZ, VX, VY, VZ, UNKNOWNS } unknown;
enum { MIN_ORDER = 2, MAX_ORDER = 7 };
typedef enum precision { PRECISION_DOUBLE, PRECISION_SINGLE } precision;

static inline const char *precision_name(precision p) { return p == PRECISION_SINGLE ? "single" : "double"; }

/* With attenuation the moduli are the unrelaxed ones, which the highest frequencies see. */
typedef struct material {
  double rho, lambda, mu; /* mu is 0 in a fluid. */
  double qp, qs;          /* 0 is no loss. They are equal in an anisotropic solid. */
  /* NULL, or borrowed: 6 x 6 constants in the order of the stresses, which take engineering strains. lambda + 2 mu is
   * then rho times the square of the fastest qP speed, and mu that of the slowest qS speed. */
  const double *stiffness;
} material;

enum { MAX_MECHANISMS = 8 };

/* The relaxation mechanisms that all cells with a Q share. attenuation.h fills it in. */
typedef struct attenuation {
  int mechanisms;                       /* 0 if no cell has a Q. */
  double band[2], reference_frequency;  /* In Hz. */
  double matched_at;                    /* The reference frequency if it is in the band, or else the band's middle. */
  double omega[MAX_MECHANISMS];         /* In rad/s. */
  double fitted_at[2 * MAX_MECHANISMS]; /* The angular frequencies at which Q is fitted. */
} attenuation;

/* Values at the same points in many cells, at start, start + interval, ... up to end_time: what snapshots and movies
 * are made of. */
typedef struct survey {
  double start, interval;
  int64_t cell_count;
  const local_index *cells; /* A cell may be listed more than once. */
  const uint8_t *pattern;   /* Of each listed cell, or NULL if all have the first. */
  int pattern_count, points;
  const double (*barycentric)[4]; /* `points` of them for each pattern. */
  int column_count;
  const double (*columns)[UNKNOWNS]; /* Each value is a weighted sum of the unknowns. */
} survey;

/* With g the time function, the moment rate is moment * g(t), and the force is force * g(t). A fluid takes only a
 * third of the moment's trace, as a pressure. */
typedef struct point_source {
  mesh_point place;
  double moment[6]; /* In the order of the stresses. A positive trace explodes. */
  double force[3];
  time_function time_function;
  /* NULL, or borrowed: this is one cell's share of a source, with these weights on its nodes (spread.h). */
  const double *spread;
} point_source;

/* How slots get from a GPU to another rank. */
typedef enum gpu_transfer { GPU_TRANSFER_AUTO, GPU_TRANSFER_DIRECT, GPU_TRANSFER_HOST, GPU_TRANSFER_NCCL } gpu_transfer;

/* On several ranks, each has its own part of the mesh, and the sources and receivers in that part, in input order. */
typedef struct problem {
  const comm *ranks; /* NULL is one rank. */
  comm_mode comm_mode;
  gpu_transfer gpu_transfer;
  double comm_timeout; /* The seconds after which a silent host ends the job. 0 is never. */
  const mesh *mesh;
  const material *materials; /* One for each cell and ghost. */
  attenuation attenuation;
  const double *damping; /* NULL, or for each cell the rate, in 1/s, at which a sponge damps all its unknowns. */
  /* NULL, or for each cell the rate at which its velocity loses its polynomials of the highest degree. Those of degree
   * n go as the square of n (n + 3), so long waves and static fields stay. Snapshots of such a cell leave it out. */
  const double *viscosity;
  int order;
  precision precision;
  const char *backend; /* NULL or "auto" takes the fastest. */
  bool plain_launches; /* On a GPU: no graphs. */
  double cfl;          /* SeisSol's Courant number, or 0 for each cell's own stable step. */
  lts_request stepping;
  /* Those of the whole mesh, but with `of_cell` for this part's cells and ghosts. On one rank it may be NULL, and the
   * solver then finds them from `stepping`. */
  const lts_clusters *clusters;
  double end_time;

  int64_t source_count;
  const point_source *sources;
  bool sources_on_time; /* Otherwise they are half of the shortest step late, as SeisSol's are. */

  int64_t receiver_count;
  const mesh_point *receivers;
  double sample_interval; /* Samples are at 0, interval, ... up to end_time. */
  bool rotation;          /* Whether samples have it. A receiver then costs four times as much. */

  int survey_count; /* The same on all ranks, as are their intervals. */
  const survey *surveys;

  /* Solid cells, rising, whose stress is summed with compensation: see kernels/compensation.tg. */
  int64_t compensated_count;
  const local_index *compensated;

  int64_t watched_count;
  const local_index *watched; /* Sides on which peaks are kept at every step: see peaks.h. */
} problem;

static inline bool problem_damps(const problem *p, local_index cell) {
  return (p->damping != NULL && p->damping[cell] > 0) || (p->viscosity != NULL && p->viscosity[cell] > 0);
}

/* A cell's place among the compensated ones, or -1. */
int64_t problem_find_compensated(const problem *p, local_index cell);

/* Rows in each receiver's record. */
int64_t problem_sample_count(const problem *p);

/* Of the samples at 0, interval, ... up to end_time: how many there are, and how many lie before a tick's time. */
int64_t samples_up_to(double interval, double end_time);
int64_t samples_before(double interval, int64_t tick, double dt);

/* The same for a survey's. */
int64_t survey_samples_up_to(const survey *s, double end_time);
int64_t survey_samples_before(const survey *s, int64_t tick, double dt);

/* The cfl that is stable for bricks of any shape, of fluid or solid; see docs/verification.md. */
double problem_safe_cfl(int order);

/* The longest step of a cell of this material, by a problem's `cfl`. */
double step_limit_of(int order, double cfl, const cell_geometry *g, const material *m);
double problem_step_limit(const problem *p, local_index cell);

/* The fixed cost model, in elastic updates: of one update of a cell, and of a tick. */
float problem_update_cost(const material *m);
double problem_tick_cost(void);

/* The clusters that a solver for this problem, on a whole mesh, would use. Allocates no solution. */
status problem_clusters(const problem *p, lts_clusters *out, error *err);
