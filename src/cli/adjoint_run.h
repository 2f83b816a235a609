/* Runs a model forwards and backwards, and writes its misfit and gradient. What returns a status is collective; only
 * rank 0 prints. */
#pragma once

#include "folder.h"

#include "inverse/misfit.h"

typedef struct adjoint_run adjoint_run;

/* Not collective. Refuses what a config alone shows to be unfit for an adjoint run. */
status adjoint_run_check_config(const node *config, error *err);

/* Reads the data, and checks the keys and the folder. Touches no file. Borrows all that `setup` points to. Call
 * adjoint_run_destroy after a failure too. */
status adjoint_run_prepare(const run_setup *setup, misfit_data data, adjoint_run **out, error *err);

/* About how much disk the results take. */
double adjoint_run_bytes(const adjoint_run *r);

/* Sets up the solver, and plans how to go backwards within the memory budget. */
status adjoint_run_plan(adjoint_run *r, error *err);

typedef struct adjoint_lines {
  char text[512];
} adjoint_lines;

/* The lines about the data and, once there is one, the plan. */
adjoint_lines adjoint_run_describe(const adjoint_run *r);

/* After adjoint_run_plan. */
status adjoint_run_execute(adjoint_run *r, error *err);

void adjoint_run_destroy(adjoint_run *r); /* Accepts NULL. */
