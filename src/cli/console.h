/* Takes a run to its end, with its log and progress on standard error, and signals as its requests. */
#pragma once

#include "run/simulation.h"

/* Collective. Sets the options' callbacks. A run that a signal stops has FAILED. */
status console_run(run_options options, error *err);

/* A run's callback that prints a warning. */
void console_warn(void *context, const char *text);

/* Another, which gives what the signals have asked for. */
run_request console_request(void *context);
