/* Steps a problem through time. Opens no file and prints nothing. Call it from one thread; it starts its own.
 *
 * On several ranks, all but solver_describe, solver_supports, solver_lower_orders, solver_take_card and solver_destroy
 * are collective, and fail on every rank or on none, with the same message. */
#pragma once

#include "mesh/field.h"
#include "solver/term.h"

typedef struct solver solver;

typedef struct solver_report {
  const char *backend, *arch; /* Static text. */
  int threads;
  int batch_ticks;              /* solver_advance is fastest from one multiple of this to another. */
  const lts_clusters *clusters; /* Lives as long as the solver. */
  int64_t tick, end_tick;       /* The run ends at the first sync tick at or after end_time. */
  int64_t cell_updates;         /* So far. */
  double flops;                 /* So far, as counted by tensorgen, without the idle lanes of part-filled blocks. */
  double share_done;            /* Those over the whole run's. It lags the ticks, as cells start late. */
  int64_t bytes;                /* Of the solution, coefficients, slots and maps. */
  int64_t halo_bytes;           /* Sent to other ranks so far. Like the three above, it is this rank's own. */
  double wait_seconds;          /* Spent waiting for other ranks so far. A GPU may be busy meanwhile. */
  comm_mode comm_mode;          /* The one in use, never COMM_AUTO. */
  gpu_transfer gpu_transfer;    /* The one in use on GPUs, and GPU_TRANSFER_AUTO on CPUs. */
  const char *why_not_nccl;     /* Empty, unless `auto` has had to do without it. Lives as long as the solver. */
  int ranks_per_card;           /* The most that share one; 0 on CPUs. More than 1 works, but deserves a warning. */
} solver_report;

/* Fails with BAD_INPUT if this build or machine lacks the order, or that back end for it. */
status solver_supports(int order, precision wanted, const char *backend_name, error *err);

/* The lower orders that may go with it, as bits like a problem's. If that back end cannot run here, they are all that
 * the build has. */
unsigned solver_lower_orders(int order, precision wanted, const char *backend_name);

/* For a process that knows launch_local_rank, before MPI starts. If that back end runs on a GPU, makes current the card
 * that solver_create will take. Otherwise it touches no card. */
void solver_take_card(int order, precision wanted, const char *backend_name);

/* Borrows `p` and all that it points to. The solution starts at zero. Fails with BAD_INPUT if this build or machine
 * lacks the order or back end, or the memory. */
status solver_create(const problem *p, solver **out, error *err);

/* On a GPU, tests the kernels against the reference back end, since its compiler and driver are not the ones that they
 * were tested with. Fails with FAILED if they differ. */
status solver_verify(const solver *s, error *err);

/* Sets the solution by interpolation, from a field of its COMPONENTS. Only at tick 0, and if all cells start then. */
status solver_set_field(solver *s, field initial, error *err);

/* The same for any part of the state that has polynomials in each cell. */
status solver_set_part(solver *s, const char *name, field initial, error *err);

/* Runs that many ticks, or up to end_tick if it comes first. Results do not depend on how a run is cut into calls.
 * Fails with FAILED, naming the time and the place, if the solution blows up. A failure on one rank reaches the others
 * when the call ends, or at the next check for a blow-up; their samples that depend on it until then are NaN. After a
 * failure the solver can only be described and destroyed. */
status solver_advance(solver *s, int64_t ticks, error *err);

/* Not collective. At a sync tick, takes over a problem's end_time that has been moved into the next step of the last
 * cluster, or to any time between that and the old one. */
void solver_end_sooner(solver *s);

solver_report solver_describe(const solver *s);

/* Not collective. For the physics, whose terms keep their work there. */
const struct domain *solver_domain(const solver *s);

/* Those below need a sync tick: a multiple of the last cluster's period. They do not change later results. */

/* Kinetic plus strain energy, in joules. */
status solver_energy(solver *s, double *energy, error *err);

typedef struct medium_energy {
  const char *medium;
  double kinetic, strain;
} medium_energy;

/* For each of physics_media. */
typedef struct energies {
  int count;
  medium_energy of[MAX_EQUATIONS];
} energies;

static inline double energies_total(const energies *e) {
  double total = 0;
  for (int n = 0; n < e->count; n++) total = total + e->of[n].kinetic + e->of[n].strain;
  return total;
}

/* The same in its parts. The bits do not depend on the ranks. It costs about an update of every cell, and nothing of a
 * cell leaves the device. */
status solver_energies(solver *s, energies *out, error *err);

/* The root of each cell's kinetic energy. It costs as much as the energies, and a number for each cell leaves the
 * device. */
status solver_kinetic_roots(solver *s, double *roots, error *err);

/* The solution at `count` points, one row of COMPONENTS each. It brings the whole solution to the host. Points in one
 * cell are cheapest when adjacent. */
status solver_values(solver *s, int64_t count, const mesh_point *points, double *values, error *err);

/* One of the arguments of a group's kernel, for one face after another. */
status solver_read_faces(solver *s, const face_group *group, const char *name, double *values, error *err);

/* The first part of the state has the components in each cell. */
#define CELLS_PART "cells"
enum { MAX_STATE_PARTS = 1 + MAX_TERMS * MAX_TERM_PARTS + MAX_FACE_GROUPS };

/* Not collective. Lists all that a run carries from one sync tick on, and returns the number of parts. A solver that is
 * given their records, in this order, goes on as the one that they came from. */
int solver_state_parts(solver *s, state_part out[MAX_STATE_PARTS]);

/* Readies the records to be read, until the next call that advances. `norm_bound` is one more number to carry: the root
 * of the energy that the run started with. */
status solver_save(solver *s, double *norm_bound, error *err);

/* Goes on from a sync tick, once a new solver has been given all records. Samples then start with the first that is at
 * or after that tick's time. */
status solver_resume(solver *s, int64_t tick, double norm_bound, error *err);

void solver_destroy(solver *s); /* Accepts NULL. */
