/* The signals by which a batch system asks for a checkpoint. They become requests to a job. */
#pragma once

#include "seissolc.h"

/* For the start of a run, so that a SIGUSR1 during set-up waits for the first step. With NULL, signals go to no job. */
void signals_send_to(seissolc_job *job);

/* For when there is something to save. Until then SIGTERM ends the program at once. */
void signals_catch_term(void);
