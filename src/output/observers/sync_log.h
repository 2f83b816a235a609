/* What energy.csv and rupture.csv share: a time series with a row at some sync ticks. */
#pragma once

#include "folder/time_series.h"
#include "observers/observer.h"

typedef struct sync_log {
  const model *model;
  double interval;
  time_series file;
} sync_log;

/* The interval is that of the observer's keys, and so many sync steps if that is `auto`. Borrows the texts. */
sync_log sync_log_of(const observer_setup *setup, double auto_steps, const char *name, const char *const *columns);

/* An observer's calls, for a state that begins with its sync_log. */
double sync_log_bytes(const void *self, double share_left);
status sync_log_resume(void *self, solver *s, const checkpoint_header *from, error *err);
status sync_log_start(void *self, int64_t tick, error *err);
double sync_log_interval(const void *self);

/* How many sync steps take as much work as so many updates of every cell. */
static inline double sync_steps_for(const model *m, double updates) {
  return updates * (double)m->whole.cells / (double)lts_updates(&m->clusters, lts_sync_period(&m->clusters));
}
