/* Runs a model forwards and backwards, and writes its misfit and gradient. What returns a status is collective; rank 0
 * speaks for all. */
#pragma once

#include "folder.h"

#include "inverse/misfit.h"

typedef struct adjoint_run adjoint_run;

/* Not collective. Refuses what a config alone shows to be unfit for an adjoint run. */
status adjoint_run_admit(const node *config, error *err);

/* Reads the data, and checks the keys and the folder. Touches no file. Borrows all that `plan` points to. Call
 * adjoint_run_destroy after a failure too. */
status adjoint_run_prepare(const run_plan *plan, misfit_data data, adjoint_run **out, error *err);

/* About how much disk the results take. */
double adjoint_run_bytes(const adjoint_run *r);

/* Sets up the solver, and plans how to go backwards within the memory budget. */
status adjoint_run_plan(adjoint_run *r, error *err);

/* The lines about the data and, once there is one, the plan. */
void adjoint_run_describe(const adjoint_run *r, char *text, size_t size);

/* After adjoint_run_plan. */
status adjoint_run_execute(adjoint_run *r, error *err);

void adjoint_run_destroy(adjoint_run *r); /* Accepts NULL. */
