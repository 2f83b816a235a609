#include "run/pause.h"

#include "lts/schedule.h"
#include "run/parts.h"

#include <math.h>

status simulation_pause_at(simulation *s, double time, run_pause *out, error *err) {
  const model *m = &s->model;
  if (s->outcome.was_finished)
    return fail_at(err, BAD_INPUT, s->name, 0, "an earlier run has reached end_time; raise that, or do not restart");
  const double elapsed = fmin(time + m->clock.lead, m->problem.end_time);
  s->pause_tick = comm_reduce_integer(s->ranks, COMM_MAX, elapsed > 0 ? lts_sync_tick(&m->clusters, elapsed) : 0);
  while (!s->is_over && solver_describe(s->solver).tick < s->pause_tick) TRY(simulation_step(s, err));
  *out = (run_pause){clock_time(&m->clock, observer_elapsed(s->solver)), s->outcome.stopped_by != REQUEST_NONE};
  return OK;
}

status simulation_values(simulation *s, int64_t count, const mesh_point *points, double *values, error *err) {
  return solver_values(s->forward_solver, count, points, values, err);
}
