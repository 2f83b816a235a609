/* A run, from a checked config to a folder of results: forward, restarted or adjoint. It prints nothing, never exits
 * and leaves signals alone, and its caller takes it through the steps:
 *
 *   simulation_create, simulation_start, simulation_step until simulation_is_over, simulation_finish.
 *
 * What returns a status is collective, and fails on every rank or on none. After a failure a run can only be destroyed.
 */
#pragma once

#include "plan/coverage.h"
#include "setup/basis.h"
#include "solver/solver.h"
#include "text/path.h"

typedef struct simulation simulation;

/* From outside the run. Each waits for the next sync tick. An adjoint run heeds only a stop, and has no checkpoint. */
typedef enum run_request {
  REQUEST_NONE,
  REQUEST_CHECKPOINT, /* And then a stop, if `checkpoint.on_usr1` says so. */
  REQUEST_STOP        /* After a checkpoint. */
} run_request;

/* Any may be NULL. They are called on the caller's thread. */
typedef struct run_callbacks {
  void *context;

  /* On all ranks together, when the run has taken its folder. From here on it has something to save. */
  void (*started)(void *context, const simulation *s, solver_report report);

  /* On rank 0. The warnings of the set-up do not come here: they are in the model when the run has started. */
  void (*log)(void *context, const char *label, const char *text);
  void (*warn)(void *context, const char *text);

  /* On each rank, after each stride but the last: the shares of the work and of the time. A run with a way back
   * has no second. */
  void (*progress)(void *context, double share_done, double share_simulated, double seconds);

  /* On each rank, after each stride: what has been asked since the last call. The strongest of all ranks' counts. */
  run_request (*request)(void *context);

  /* On rank 0, before a large box is meshed. A check calls only this. */
  void (*meshing)(void *context, const char *text);
} run_callbacks;

/* A run borrows all of it. */
typedef struct run_options {
  const comm *ranks;
  tree *config;          /* From config_read. A restart may put its checkpoint's time steps into it. */
  const char *directory; /* NULL takes the config's. */
  bool restart;
  model_share share; /* For a member of a study: see study.h. */
  double began;      /* By clock_seconds: from when the time of the set-up counts. 0 is now. */

  const char *data;      /* The folder of observed traces, which makes it an adjoint run; or NULL. */
  bool data_are_sources; /* They are the derivative of the caller's own misfit. */

  bool only_checks;  /* It is not to start, and then touches no file. */
  int planned_parts; /* With that: the ranks or GPUs to plan for, or 0 for those at hand. */
  bool plans_for_gpus;

  run_callbacks callbacks;
} run_options;

/* Reads and checks all input, the folder and its room, and any checkpoint's header. Changes no file. Call
 * simulation_destroy after a failure too. */
status simulation_create(const run_options *options, simulation **out, error *err);

typedef struct run_plan {
  const model *model;
  coverage coverage;
  double disk_bytes;  /* About, of the results. */
  double spill_bytes; /* The most that they take besides, while they wait to be written. */
  char data[256];     /* For an adjoint run: what is compared, and */
  char reversal[256]; /* how it goes backwards, unless it is planned for other ranks. Otherwise they are empty. */
} run_plan;

const run_plan *simulation_plan(const simulation *s);

/* Sets up the solver, and only then touches the folder. */
status simulation_start(simulation *s, error *err);

/* The same on all ranks. */
bool simulation_is_over(const simulation *s);

/* Takes one *stride*: the ticks up to the next output or checkpoint, or about a tenth of a second's worth. */
status simulation_step(simulation *s, error *err);

typedef struct run_outcome {
  bool was_finished;      /* An earlier run had reached end_time, so this one took no step. */
  run_request stopped_by; /* If not REQUEST_NONE, the run is incomplete, */
  double stopped_at;      /* and has a checkpoint at this t. */
  bool has_report;        /* On rank 0. */
  file_path folder;       /* Its name, which may have changed during the run. */
} run_outcome;

/* Writes the last results, the summary and the report. */
status simulation_finish(simulation *s, run_outcome *out, error *err);

/* All three: simulation_start, the steps, and simulation_finish. */
status simulation_run(simulation *s, run_outcome *out, error *err);

void simulation_destroy(simulation *s); /* Collective. Accepts NULL. */
