#include "check.h"

#include "comm/launch.h"
#include "comm/world.h"

#include <stdio.h>
#include <stdlib.h>

void check_failed(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: rank %d: not true: %s\n", file, line, launch_find().rank, condition);
  _Exit(EXIT_FAILURE);
}

int main(void) {
  comm ranks;
  error err;
  CHECK(comm_start(&ranks, &err) == OK);
  CHECK(ranks.size == launch_find().size && ranks.rank == launch_find().rank);
  check_all(&ranks);
  comm_stop(&ranks);
  return EXIT_SUCCESS;
}
