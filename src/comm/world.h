/* Joins the ranks that mpirun or srun started. Link seissolc_comm_mpi, which is built with or without MPI. */
#pragma once

#include "comm/comm.h"

/* Once in a process, before any thread starts. A process that was started alone is one rank, and never calls MPI.
 * A build without MPI fails on several, which would write over each other; `out` is filled even so, for rank 0 to
 * speak alone. */
status comm_start(comm *out, error *err);

/* Collective, after every comm_start, whatever it returned. */
void comm_stop(comm *ranks);

/* Collective. In place of both, for a caller that has started MPI itself: a copy of the communicator that MPI_Comm_c2f
 * has given this handle. Release `out` with comm_leave, after a failure too. */
status comm_adopt(int handle, comm **out, error *err);
