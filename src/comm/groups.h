/* Splits the ranks into groups that work apart. A group is a `comm` like any other. */
#pragma once

#include "comm/comm.h"

/* The group of a rank, if successive ranks form `count` groups of about one size. */
static inline int comm_group_of(const comm *ranks, int count) {
  return (int)((int64_t)comm_rank(ranks) * count / comm_size(ranks));
}

/* Collective. Gives each rank its group, of `count` from 1 to the number of ranks. A group's `node_rank` and
 * `node_size` stay those among all ranks, since these still share the machine's memory and GPUs. Release `out` with
 * comm_leave, after a failure too. */
status comm_split(const comm *ranks, int count, comm **out, error *err);

void comm_leave(comm *group); /* Collective. Accepts NULL. */

/* Whether this is the lowest of the ranks on its machine. */
static inline bool comm_leads_node(const comm *ranks) { return ranks == NULL || ranks->rank == ranks->node; }

/* For libraries that call MPI themselves: what MPI_Comm_f2c turns into the communicator. Only for several ranks. */
int comm_mpi_handle(const comm *ranks);
