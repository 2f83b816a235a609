/* Writes seismograms from a file of Green's functions, with its messages on standard error. */
#pragma once

#include "run/simulation.h"

/* Collective. It sets the options' callbacks. */
status console_from_greens(run_options options, const char *path, error *err);
