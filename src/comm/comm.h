/* The processes of a run. This is the one-rank form, which needs no MPI. */
#pragma once

#include "base/error.h"

typedef struct comm {
  int rank, size;
} comm;

/* How an exchange makes progress. */
typedef enum comm_mode { COMM_AUTO, COMM_BLOCKING, COMM_OVERLAP, COMM_THREAD } comm_mode;

/* Finds this process's place among those that mpirun or srun started, from the environment. Several would be copies
 * that write over each other, so it then fails on all of them; `out` is filled even so, for rank 0 to speak alone. */
status comm_start(comm *out, error *err);
