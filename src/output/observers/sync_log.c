#include "observers/sync_log.h"

#include <math.h>

sync_log sync_log_of(const observer_setup *setup, double auto_steps, const char *name, const char *const *columns) {
  const model *m = setup->model;
  const node *given = node_find(setup->keys, "interval");
  const double automatic = auto_steps * (double)lts_sync_period(&m->clusters) * m->clusters.dt;
  return (sync_log){.model = m,
                    .interval = given->choice == CHOICE_AUTO ? automatic : given->number,
                    .file = {m->problem.ranks, setup->directory, name, columns, 0}};
}

double sync_log_bytes(const void *self, double share_left) {
  const sync_log *own = self;
  const double gap = fmax(own->interval, lts_sync_step(&own->model->clusters));
  return time_series_bytes(&own->file, 1 + share_left * own->model->problem.end_time / gap);
}

status sync_log_resume(void *self, solver *s, const checkpoint_header *from, error *err) {
  (void)s;
  const sync_log *own = self;
  const double before_next_row = clock_time(&own->model->clock, ((double)from->tick + 0.5) * from->dt);
  return time_series_check(&own->file, before_next_row, err);
}

status sync_log_start(void *self, int64_t tick, error *err) {
  (void)tick;
  return time_series_start(&((const sync_log *)self)->file, err);
}

double sync_log_interval(const void *self) { return ((const sync_log *)self)->interval; }
