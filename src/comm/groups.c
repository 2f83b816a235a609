#include "comm/groups.h"

#include "comm/transport.h"

#include <stdlib.h>

status comm_split(const comm *ranks, int count, comm **out, error *err) {
  group_of_ranks *g = calloc(1, sizeof *g);
  *out = (comm *)g;
  TRY(comm_agree(ranks, g != NULL ? OK : fail_memory(err), err));
  g->ranks = ranks != NULL ? *ranks : (comm){.size = 1, .node_size = 1};
  g->ranks.transport = NULL;
  if (comm_size(ranks) == 1) return OK;
  g->own = *ranks->transport;
  g->own.handle = ranks->transport->split(ranks->transport, comm_group_of(ranks, count), &g->ranks);
  g->ranks.transport = &g->own;
  return OK;
}

void comm_leave(comm *group) {
  if (group != NULL && group->transport != NULL) group->transport->leave(group->transport);
  free(group);
}

int comm_mpi_handle(const comm *ranks) { return ranks->transport->handle; }
