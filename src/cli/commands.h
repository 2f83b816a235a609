/* The program's commands. Each takes the arguments from its own name on, and leaves errors for main to print. */
#pragma once

#include "comm/comm.h"

typedef struct command {
  const char *name;
  status (*run)(int argc, char **argv, const comm *ranks, error *err);
} command;

/* The named commands that need the file formats. Ends at a NULL name. */
extern const command file_commands[];

/* seissolc CONFIG.yaml ... */
status command_run(int argc, char **argv, const comm *ranks, error *err);

/* Before MPI starts, with the arguments of a run or an adjoint run: takes this rank's GPU, if the run will use one. It
 * says nothing of bad input, which the command itself reports. */
void command_take_card(int argc, char **argv);

/* seissolc adjoint CONFIG.yaml --data DIR ... */
status command_adjoint(int argc, char **argv, const comm *ranks, error *err);

/* seissolc greens CONFIG.yaml ... */
status command_greens(int argc, char **argv, const comm *ranks, error *err);

/* seissolc proxy ... */
status command_proxy(int argc, char **argv, const comm *ranks, error *err);

/* seissolc import PARAMETERS.par [-o FILE] */
status command_import(int argc, char **argv, const comm *ranks, error *err);

/* seissolc init [FILE], seissolc schema and seissolc reference */
status command_init(int argc, char **argv, const comm *ranks, error *err);
status command_schema(int argc, char **argv, const comm *ranks, error *err);
status command_reference(int argc, char **argv, const comm *ranks, error *err);

/* seissolc report DIR */
status command_report(int argc, char **argv, const comm *ranks, error *err);

/* seissolc mesh CONFIG.yaml -o FILE */
status command_mesh(int argc, char **argv, const comm *ranks, error *err);
