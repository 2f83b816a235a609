/* The alarm, between ranks in a row. */
#include "check.h"

#include "comm/alarm.h"
#include "comm/lifeline.h"

#include <string.h>

static const error failure = {"the disk is full"};
static const comm *all;
static bool gave_up;

/* The others are held in this broadcast, and do not look at the alarm. */
static void release_others(const char *message) {
  gave_up = strstr(message, failure.message) != NULL;
  comm_broadcast(all, 0, &gave_up, sizeof gave_up);
}

void check_all(comm *ranks) {
  const int rank = ranks->rank;
  int neighbours[2], count = 0;
  if (rank > 0) neighbours[count++] = rank - 1;
  if (rank + 1 < ranks->size) neighbours[count++] = rank + 1;
  alarm_line *a = NULL;
  error err;
  all = ranks;
  CHECK(alarm_create(ranks, neighbours, count, &a, &err) == OK);
  CHECK(lifeline_start(ranks, 0, release_others, &err) == OK);

  /* The last rank can only hear of it from one that was itself alarmed. */
  while (rank > 0 && !alarm_is_raised(a)) continue;
  alarm_settle(a, &failure, 0);

  CHECK(!alarm_is_raised(a));
  alarm_settle(a, NULL, 1e-9);
  CHECK(!gave_up);

  if (rank > 0) comm_broadcast(ranks, 0, &gave_up, sizeof gave_up);
  alarm_settle(a, rank == 0 ? &failure : NULL, 1e-9);
  CHECK(gave_up);
  alarm_destroy(a);
}
