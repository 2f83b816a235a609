/* Runs a model to its end, shows progress, and writes the results. All is collective; only rank 0 prints. */
#pragma once

#include "folder.h"

typedef struct simulation simulation;

/* Checks the keys of the outputs, the folder and its room, and for a restart the checkpoint's header, whose time steps
 * it puts into the config and the model. Touches no file. Borrows all that `setup` points to. Call simulation_destroy
 * after a failure too. */
status simulation_prepare(const run_setup *setup, simulation **out, error *err);

/* About how much disk the results take. Not collective. */
double simulation_bytes(const simulation *s);

/* Touches the directory only once the solver has accepted the problem. A run that a signal stops has FAILED. */
status simulation_run(simulation *s, error *err);

void simulation_destroy(simulation *s); /* Accepts NULL. */
