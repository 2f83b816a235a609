/* Steps a problem through time. Opens no file and prints nothing. Call it from one thread; it starts its own.
 *
 * On several ranks, all but solver_describe, solver_supports, solver_take_card and solver_destroy are collective, and
 * fail on every rank or on none, with the same message. */
#pragma once

#include "solver/peaks.h"
#include "solver/sample_sink.h"

typedef struct solver solver;

/* A field given by formula, as for an initial condition. In a fluid, SXX stands for all three normal stresses. */
typedef struct field {
  void (*evaluate)(const void *context, local_index cell, const double position[3], double values[UNKNOWNS]);
  const void *context;
  /* NULL, or the memory variables of a cell with a Q: the stress that each mechanism has taken. */
  void (*memory)(const void *context, local_index cell, const double position[3], int mechanism, double stress[VX]);
} field;

typedef struct solver_report {
  const char *backend, *arch; /* Static text. */
  int threads;
  int batch_ticks;              /* solver_advance is fastest from one multiple of this to another. */
  const lts_clusters *clusters; /* Lives as long as the solver. */
  int64_t tick, end_tick;       /* The run ends at the first sync tick at or after end_time. */
  int64_t cell_updates;         /* So far. */
  double flops;                 /* So far, as counted by tensorgen, without the idle lanes of part-filled blocks. */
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

/* For a process that knows launch_local_rank, before MPI starts. If that back end runs on a GPU, makes current the card
 * that solver_create will take. Otherwise it touches no card. */
void solver_take_card(int order, precision wanted, const char *backend_name);

/* Borrows `p` and all that it points to. The solution starts at zero. Fails with BAD_INPUT if this build or machine
 * lacks the order or back end, or the memory. `samples` may be zeroed if there are no receivers. */
status solver_create(const problem *p, sample_sink samples, solver **out, error *err);

/* On a GPU, tests the kernels against the reference back end, since its compiler and driver are not the ones that they
 * were tested with. Fails with FAILED if they differ. */
status solver_verify(const solver *s, error *err);

/* Sets the solution by interpolation. Only at tick 0. */
status solver_set_field(solver *s, field initial, error *err);

/* Runs that many ticks, or up to end_tick if it comes first. Results do not depend on how a run is cut into calls.
 * Fails with FAILED, naming the time and the place, if the solution blows up. A failure on one rank reaches the others
 * when the call ends, or at the next check for a blow-up; their samples that depend on it until then are NaN. After a
 * failure the solver can only be described and destroyed. */
status solver_advance(solver *s, int64_t ticks, error *err);

/* Not collective. At a sync tick, takes over a problem's end_time that has been moved into the next step of the last
 * cluster, or to any time between that and the old one. */
void solver_end_sooner(solver *s);

solver_report solver_describe(const solver *s);

/* Those below need a sync tick: a multiple of the last cluster's period. They do not change later results. */

/* Kinetic plus strain energy, in joules. */
status solver_energy(solver *s, double *energy, error *err);

typedef struct energies {
  double solid_kinetic, solid_strain, fluid_kinetic, fluid_strain;
} energies;

/* The same in its parts. The bits do not depend on the ranks. It costs about an update of every cell, and nothing of a
 * cell leaves the device. */
status solver_energies(solver *s, energies *out, error *err);

/* The root of the mean square of the velocity in each cell. It costs as much as the energies, and a number for each
 * cell leaves the device. */
status solver_speeds(solver *s, double *speeds, error *err);

/* Not collective. The greatest speed that a receiver has had at the end of a step. */
double solver_receiver_peak(const solver *s, int64_t receiver);

/* `peaks` is [watched side][point][PEAKS]. */
status solver_peaks(solver *s, double *peaks, error *err);

/* The solution at `count` points, one row of UNKNOWNS each. It brings the whole solution to the host. Points in one
 * cell are cheapest when adjacent. */
status solver_values(solver *s, int64_t count, const mesh_point *points, double *values, error *err);

/* All that a run carries from one sync tick on is a record of numbers for each cell, for each cell with a Q, for each
 * receiver, for each watched side and for each compensated cell, whose record goes in after its first. A record means
 * the same on any ranks and back end, so a solver that is given them goes on as the one that they came from. With
 * single precision, those of all but the receivers' two parts are exact as floats.
 */
typedef enum state_part {
  STATE_CELLS,
  STATE_MEMORY,
  STATE_RECEIVERS,
  STATE_WATCHED,
  STATE_COMPENSATED,
  STATE_RECEIVER_PEAKS,
  STATE_PARTS
} state_part;

/* The numbers in a record: the same on all ranks, and 0 for STATE_MEMORY without attenuation. A cell without a Q has
 * zeros there. */
int solver_record_size(const solver *s, state_part part);

/* Collective. Readies the records for solver_get_records, until the next call that advances. `allowance` is one more
 * number to carry: the size that the solution may have before it counts as unstable. */
status solver_save(solver *s, double *allowance, error *err);

/* Neither is collective. `first` counts this rank's cells (for the first two parts), receivers, watched sides or
 * compensated cells. */
void solver_get_records(const solver *s, state_part part, int64_t first, int64_t count, double *records);
void solver_put_records(solver *s, state_part part, int64_t first, int64_t count, const double *records);

/* Collective. Goes on from a sync tick, once a new solver has been given all records. Samples then start with the
 * first that is at or after that tick's time. */
status solver_resume(solver *s, int64_t tick, double allowance, error *err);

void solver_destroy(solver *s); /* Accepts NULL. */
