/* The run loop: strides of ticks, and what is done between them. Whatever changes a result is timed in ticks, and only
 * checkpoints, which change none, by the clock. */
#include "simulate_parts.h"

#include "progress.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "lts/schedule.h"
#include "observers/energy.h"

#include <math.h>

static const double SHORTEST_STRIDE = 0.1; /* Wall seconds. */

/* A GPU idles at the end of each stride, and overlaps with the host only within one. */
enum { FEWEST_BATCHES = 8 };

typedef struct loop {
  simulation *run;
  const lts_clusters *clusters;
  int64_t tick, end_tick;
  int64_t period; /* The ticks from one sync tick, at which all clusters are at one time, to the next. */
  int64_t stride; /* The most ticks to take between two looks at the clock and the signals. It only grows. */
  double energy_interval, look_interval;
  double interval, wall_interval; /* Of checkpoints. Like the one before, they may be infinite. */
  const node *at_end;
  bool stops_on_usr1;
  bool wants_checkpoint;   /* At the next sync tick. */
  interruption stopped_by; /* What ends the run after that. */
  double counted, saved;   /* By clock_seconds: up to when the stepping time is added up, and the last checkpoint. */
} loop;

static int64_t next_multiple(int64_t tick, int64_t unit) { return (tick / unit + 1) * unit; }

/* The next sync tick that is the first at or after a t that is a multiple of the interval, or end_tick. */
static int64_t next_due(const loop *l, double interval) {
  const double dt = l->clusters->dt, rounding = 1 - 1e-12;
  if (interval <= (double)l->period * dt) return next_multiple(l->tick, l->period);
  if (isinf(interval)) return l->end_tick;
  const double phase = fmod(l->run->model->clock.lead, interval);
  const double passed = floor(((double)(l->tick - l->tick % l->period) * dt / rounding - phase) / interval);
  const double time = fmin((phase + (passed + 1) * interval) * rounding, (double)l->end_tick * dt);
  const int64_t tick = lts_sync_tick(l->clusters, time);
  return tick > l->tick ? tick : next_multiple(l->tick, l->period);
}

static loop loop_start(simulation *s) {
  const node *config = s->setup.config->root, *keys = node_find(config, "checkpoint");
  const solver_report now = solver_describe(s->solver);
  return (loop){.run = s,
                .clusters = now.clusters,
                .tick = now.tick,
                .end_tick = now.end_tick,
                .period = now.clusters->period[now.clusters->count - 1],
                .stride = now.batch_ticks,
                .energy_interval = energy_interval(config, s->model),
                .look_interval = ending_look_interval(s),
                .interval = config_number_or(keys, "interval", INFINITY),
                .wall_interval = config_number_or(keys, "wall_interval", INFINITY),
                .at_end = node_find(keys, "at_end"),
                .stops_on_usr1 = node_find(keys, "on_usr1")->choice,
                .counted = clock_seconds(),
                .saved = clock_seconds()};
}

static bool saves_at_end(const loop *l) {
  const bool uses_them = isfinite(l->interval) || isfinite(l->wall_interval) || l->run->state.history.checkpoints > 0;
  return l->at_end != NULL ? l->at_end->choice : uses_them;
}

/* A run overshoots end_time, and records nothing there. So the checkpoint from which it can be extended is not at its
 * end, but one sync tick before. */
static int64_t next_checkpoint(const loop *l) {
  const int64_t last = l->end_tick - l->period, due = next_due(l, l->interval);
  if (l->wants_checkpoint) return next_multiple(l->tick, l->period);
  return saves_at_end(l) && last > l->tick ? min_int64(due, last) : due;
}

static void charge(const loop *l, task what, double since) {
  l->run->state.history.seconds[what] += clock_seconds() - since;
}

static void count_stepping(loop *l) {
  charge(l, TASK_STEPPING, l->counted);
  l->counted = clock_seconds();
}

static status record_energy(const loop *l, error *err) {
  simulation *s = l->run;
  const double before = clock_seconds();
  const status st = energy_record(s->model, s->solver, s->setup.directory, err);
  s->state.energy_rows++;
  charge(l, TASK_ENERGY, before);
  return st;
}

/* The outputs reach the disk first, so a checkpoint is never ahead of them. */
static status save(loop *l, error *err) {
  simulation *s = l->run;
  const double before = clock_seconds();
  status st = recorder_flush(s->records, err);
  if (st == OK) st = fields_flush(s->fields, err);
  if (st == OK) st = folder_sync(s->setup.folder, err);
  count_stepping(l);
  s->state.tick = l->tick;
  s->state.dt = l->clusters->dt;
  s->state.history.checkpoints++;
  if (st == OK) st = checkpoint_write(&s->subject, s->solver, s->state, err);
  charge(l, TASK_CHECKPOINTS, before);
  l->wants_checkpoint = false;
  l->saved = clock_seconds();
  return st;
}

/* All ranks must make the same calls, so they agree on the stride, the clock and the signals. */
static status agree_after_stride(loop *l, int64_t ticks, double seconds, error *err) {
  simulation *s = l->run;
  const int batch = solver_describe(s->solver).batch_ticks;
  const bool starves_gpu = batch > 1 && l->stride < (int64_t)FEWEST_BATCHES * batch;
  const double before = clock_seconds();
  const status st = recorder_poll(s->records, err);
  charge(l, TASK_SEISMOGRAMS, before);
  enum { FAILURE, LENGTHEN, OVERDUE, SIGNAL, VOTES };
  int64_t votes[VOTES] = {[FAILURE] = st != OK,
                          [LENGTHEN] = ticks == l->stride && (starves_gpu || seconds < SHORTEST_STRIDE),
                          [OVERDUE] = before - l->saved >= l->wall_interval,
                          [SIGNAL] = signals_take()};
  comm_reduce_integers(s->ranks, COMM_MAX, votes, VOTES);
  if (votes[LENGTHEN]) l->stride *= 2;
  l->wants_checkpoint |= votes[OVERDUE] || votes[SIGNAL] != INTERRUPTION_NONE;
  if (votes[SIGNAL] == INTERRUPTION_TERM || (votes[SIGNAL] == INTERRUPTION_USR1 && l->stops_on_usr1))
    l->stopped_by = (interruption)votes[SIGNAL];
  return votes[FAILURE] ? comm_agree(s->ranks, st, err) : OK;
}

static status tend_snapshots(const loop *l, status (*tend)(fields *f, error *err), error *err) {
  const double before = clock_seconds();
  const status st = tend(l->run->fields, err);
  charge(l, TASK_SNAPSHOTS, before);
  return st;
}

static void end_after_next_step(loop *l) {
  ending_set(l->run, l->tick);
  l->end_tick = solver_describe(l->run->solver).end_tick;
}

static status look_at_motion(loop *l, error *err) {
  const double before = clock_seconds();
  const status st = ending_look(l->run, l->tick, err);
  charge(l, TASK_ENERGY, before);
  if (st != OK || !l->run->state.ending.has_died_down) return st;
  end_after_next_step(l);
  l->wants_checkpoint |= saves_at_end(l);
  return OK;
}

static status take_stride(loop *l, error *err) {
  const int64_t energy_due = next_due(l, l->energy_interval), checkpoint_due = next_checkpoint(l);
  const int64_t look_due = min_int64(next_due(l, l->look_interval), l->end_tick);
  const int64_t first_due = min_int64(look_due, min_int64(energy_due, checkpoint_due));
  const int64_t ticks = min_int64(next_multiple(l->tick, l->stride), first_due) - l->tick;
  const double before = clock_seconds();
  status st = solver_advance(l->run->solver, ticks, err);
  l->tick += ticks;
  if (st == OK) st = agree_after_stride(l, ticks, clock_seconds() - before, err);
  if (st == OK) st = tend_snapshots(l, fields_poll, err);
  if (st == OK && l->tick == energy_due) st = record_energy(l, err);
  if (st == OK && l->tick == look_due && l->tick < l->end_tick - l->period) st = look_at_motion(l, err);
  const bool saves = l->tick == checkpoint_due || (l->wants_checkpoint && l->tick % l->period == 0);
  return st == OK && saves && l->tick < l->end_tick ? save(l, err) : st;
}

status simulation_step(simulation *s, interruption *stopped_by, error *err) {
  loop l = loop_start(s);
  if (s->model->clock.is_auto && s->state.ending.has_died_down) end_after_next_step(&l);
  progress line = progress_on_stderr(s->ranks, s->model->problem.end_time);
  line.lead = s->model->clock.lead;
  line.may_end_sooner = s->model->clock.is_auto;
  status st = s->resumes ? OK : record_energy(&l, err);
  while (st == OK && l.tick < l.end_tick && (l.stopped_by == INTERRUPTION_NONE || l.wants_checkpoint)) {
    st = take_stride(&l, err);
    count_stepping(&l);
    if (l.tick < l.end_tick)
      progress_update(&line, (double)l.tick / (double)l.end_tick, s->state.history.seconds[TASK_STEPPING]);
  }
  progress_end(&line);
  *stopped_by = l.tick < l.end_tick ? l.stopped_by : INTERRUPTION_NONE;
  error later;
  const status flushed = tend_snapshots(&l, fields_flush, st == OK ? err : &later);
  if (st == OK) st = flushed;
  const double before = clock_seconds();
  st = folder_flush_after(st, s->records, err);
  if (st == OK && s->model->clock.is_auto && l.tick == l.end_tick) st = recorder_trim(s->records, err);
  charge(&l, TASK_SEISMOGRAMS, before);
  count_stepping(&l);
  return st;
}
