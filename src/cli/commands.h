/* The program's commands. Each takes the arguments from its own name on, and leaves errors for main to print. */
#pragma once

#include "comm/comm.h"

/* seissolc CONFIG.yaml ... */
status command_run(int argc, char **argv, const comm *ranks, error *err);

/* seissolc proxy ... */
status command_proxy(int argc, char **argv, const comm *ranks, error *err);
