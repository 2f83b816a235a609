#include "lts/schedule.h"

#include "base/numbers.h"

#include <math.h>

int lts_due(const lts_clusters *c, int64_t tick) {
  int due = 1;
  while (due < c->count && tick % c->period[due] == 0) due++;
  return due;
}

int64_t lts_sync_tick(const lts_clusters *c, double time) {
  if (time <= 0) return 0;
  const int64_t period = lts_sync_period(c);
  /* The quotient is rounded, so start below it and let the product, which is a tick's time, decide. */
  int64_t tick = ((int64_t)floor(time / c->dt) / period - 1) * period;
  while ((double)tick * c->dt < time) tick += period;
  return tick;
}

int64_t lts_updates(const lts_clusters *c, int64_t end) {
  int64_t updates = 0;
  for (int k = 0; k < c->count; k++) updates += c->cells[k] * divide_up(end, c->period[k]);
  return updates;
}

int lts_ring_size(lts_role role, int rate) { return role == LTS_FIRST || role == LTS_SECOND ? 2 : rate + 1; }

int lts_parts(lts_role role, int rate) { return role == LTS_COARSER ? rate : 1; }

int lts_ring_slot(lts_role role, int rate, int64_t step, int part) {
  const int size = lts_ring_size(role, rate);
  const int start = role == LTS_SECOND || role == LTS_COARSER;
  return ((int)(step % size) * lts_parts(role, rate) + start + part) % size;
}

int lts_phases(int rate) { return rate % 2 == 1 ? rate + 1 : 2 * (rate + 1); }
