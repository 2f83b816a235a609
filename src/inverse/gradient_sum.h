/* Adds up the gradients that several runs have written for the cells of one mesh. */
#pragma once

#include "comm/comm.h"
#include "text/path.h"

/* The runs' folders, from the one that the sum goes to. There is at least one. */
typedef struct gradient_terms {
  int64_t count;
  file_path (*folder)(const void *context, int64_t run);
  const void *context;
} gradient_terms;

/* Collective. Writes the files of gradient_file.h, without the sources, and gives each run's misfit, or NAN. They are
 * added in the runs' order, so the bits are the same on any ranks. */
status gradient_sum_write(const comm *ranks, gradient_terms runs, const char *directory, double *misfits, error *err);
