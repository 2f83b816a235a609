/* Takes seissolc's place in `bench/hosts cut`. Rank 0 waits in a collective, to which the others never come. */
#include "check.h"

#include "cli/faults.h"
#include "cli/messages.h"
#include "comm/launch.h"

#include <unistd.h>

void check_all(comm *ranks) {
  faults_watch_hosts(ranks, launch_count("TIMEOUT"));
  message_log(ranks, "back end", "none");
  while (ranks->rank > 0) pause();
  comm_reduce_integer(ranks, COMM_SUM, 1);
}
