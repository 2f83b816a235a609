#include "provenance/history.h"

#include <assert.h>
#include <string.h>

double *history_timer(run_history *h, const char *name) {
  int i = 0;
  while (i < h->timer_count && strcmp(h->timers[i].name, name) != 0) i++;
  assert(i < MAX_TIMERS);
  if (i == h->timer_count) h->timers[h->timer_count++].name = name;
  return &h->timers[i].seconds;
}
