/* world.h for a build without MPI. */
#include "comm/world.h"

#include "comm/launch.h"

status comm_start(comm *out, error *err) {
  const launch found = launch_find();
  *out = (comm){.rank = found.rank, .size = 1, .node_size = 1};
  if (found.size == 1 || (found.size == 0 && found.rank == 0)) return OK;
  if (found.size == 0) out->rank = found.rank - 1; /* Rank 0 cannot know, so rank 1 speaks. */
  return fail(err, BAD_INPUT,
              "started on several ranks (%s), but this build has no MPI; start one process, or build with "
              "-DSEISSOLC_MPI=ON",
              found.variable);
}

void comm_stop(comm *ranks) { (void)ranks; }
