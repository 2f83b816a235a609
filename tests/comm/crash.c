/* Crashes on memory that the CPU may not touch, as it may not a card's: in rank 0's message if CRASH_IN is `message`,
 * and otherwise outside MPI, during an exchange. */
#include "check.h"

#include "cli/failures.h"
#include "comm/halo.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum { BYTES = 64 };

void check_all(comm *ranks) {
  const char *place = getenv("CRASH_IN");
  const bool in_message = place != NULL && strcmp(place, "message") == 0;
  static char send[BYTES], receive[BYTES];
  static const size_t bytes[] = {BYTES};
  char *card = mmap(NULL, BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(card != MAP_FAILED);
  prctl(PR_SET_DUMPABLE, 0);
  failures_explain_crashes();

  const halo_link link = {1 - ranks->rank, in_message && ranks->rank == 0 ? card : send, receive, bytes, bytes};
  halo *h = NULL;
  error err;
  CHECK(halo_create(ranks, COMM_OVERLAP, &link, 1, 1, &h, &err) == OK);
  CHECK(halo_begin(h, 0, &err) == OK);
  if (!in_message) *(volatile char *)card = 1;
  halo_destroy(h);
}
