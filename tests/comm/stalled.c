/* Takes seissolc's place in `bench/hosts cut`. Rank 0 waits in a collective, to which the others never come. */
#include "check.h"

#include "cli/failures.h"
#include "comm/launch.h"

#include <stdio.h>
#include <unistd.h>

void check_all(comm *ranks) {
  failures_watch_hosts(ranks, launch_count("TIMEOUT"));
  if (ranks->rank == 0) fputs("back end   none\n", stderr);
  while (ranks->rank > 0) pause();
  comm_reduce_integer(ranks, COMM_SUM, 1);
}
