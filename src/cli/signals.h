/* The signals by which a batch system asks for a checkpoint. They are only noted here, for the run loop to take. */
#pragma once

#include "run/simulation.h"

/* For the start of a run, so that a SIGUSR1 during set-up waits for the first step. */
void signals_catch_usr1(void);

/* For when there is something to save. Until then SIGTERM ends the program at once. */
void signals_catch_term(void);

/* What this process has had since the last call. SIGTERM asks for a stop, and wins over SIGUSR1. */
run_request signals_take(void);

const char *signals_name(run_request request);
