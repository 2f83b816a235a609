/* A forward run, new or restarted: strides of ticks, and what is done between them. Whatever changes a result is timed
 * in ticks, and only checkpoints, which change none, by the clock. */
#include "run/parts.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "lts/schedule.h"
#include "points/moment.h"
#include "run/ending.h"

#include <math.h>

static const double SHORTEST_STRIDE = 0.1; /* Wall seconds. */

/* A GPU idles at the end of each stride, and overlaps with the host only within one. */
enum { FEWEST_BATCHES = 8 };

/* The key `checkpoint`. */
typedef struct checkpoint_rules {
  double interval, wall_interval; /* They may be infinite. */
  const node *at_end;             /* NULL if it is not given. */
  bool stops_on_request;
} checkpoint_rules;

typedef struct forward {
  const model *model;
  solver *solver;
  int64_t tick, end_tick;
  int64_t period; /* The ticks from one sync tick, at which all clusters are at one time, to the next. */
  int64_t stride; /* The most ticks to take between two looks at the clock and the requests. It only grows. */

  checkpoint_rules keys;
  file_path checkpoint_path; /* By the folder's name until that is held, and then by its folder_path. */
  checkpoint_subject checkpoint;
  int64_t checkpoint_due;
  bool wants_checkpoint; /* At the next sync tick. */
  run_request stop;      /* What ends the run after that. */
  double saved;          /* By clock_seconds: the last checkpoint. */

  census *census;
  ending_history ending;
  int64_t look_due;
  still_moving moving;

  double *checkpoint_timer, *ending_timer;
} forward;

static checkpoint_rules read_keys(const node *config) {
  const node *keys = node_find(config, "checkpoint");
  return (checkpoint_rules){.interval = config_number_or(keys, "interval", INFINITY),
                            .wall_interval = config_number_or(keys, "wall_interval", INFINITY),
                            .at_end = node_find(keys, "at_end"),
                            .stops_on_request = node_find(keys, "on_usr1")->choice};
}

static bool has_interval(const checkpoint_rules *keys) {
  return isfinite(keys->interval) || isfinite(keys->wall_interval);
}

/* How many new checkpoints may be on the disk at once. An old one stays until the next is whole. */
static int checkpoints_to_fit(const checkpoint_rules *keys, bool resumes) {
  if (resumes) return 1;
  if (has_interval(keys)) return 2;
  return keys->at_end != NULL && keys->at_end->choice ? 1 : 0;
}

static void carry_history(checkpoint_subject *of, run_history *h, ending_history *seen) {
  checkpoint_carry_integer(of, "restarts", &h->restarts);
  checkpoint_carry_integer(of, "checkpoints", &h->checkpoints);
  checkpoint_carry_real(of, "seconds_setup", &h->setup_seconds);
  checkpoint_carry_real(of, "seconds_stepping", &h->stepping_seconds);
  for (int i = 0; i < h->timer_count; i++) {
    char name[sizeof of->numbers->name];
    snprintf(name, sizeof name, "seconds_%s", h->timers[i].name);
    checkpoint_carry_real(of, name, &h->timers[i].seconds);
  }
  checkpoint_carry_real(of, "strongest_motion", &seen->strongest);
  checkpoint_carry_integer(of, "quiet_since", &seen->quiet_since);
  checkpoint_carry_integer(of, "has_died_down", &seen->has_died_down);
}

static status prepare(simulation *s, error *err) {
  forward *f = s->own;
  f->model = &s->model;
  f->keys = read_keys(s->config);
  f->checkpoint_timer = history_timer(&s->history, "checkpoints");
  f->ending_timer = history_timer(&s->history, "ending");
  f->checkpoint_path = path_in(folder_name(s->folder).text, OUTPUT_CHECKPOINT);
  f->checkpoint.path = f->checkpoint_path.text;
  f->checkpoint.model = &s->model;
  f->checkpoint.fingerprint = fingerprint_of_model(&s->model);
  observers_join_checkpoint(s->observers, &f->checkpoint);
  carry_history(&f->checkpoint, &s->history, &f->ending);
  s->plan.disk_bytes += checkpoints_to_fit(&f->keys, s->resumes) * checkpoint_bytes(&s->model);
  return s->resumes ? checkpoint_compare(&f->checkpoint, err) : OK;
}

static status create_solver(simulation *s, error *err) {
  forward *f = s->own;
  TRY(solver_create(&s->model.problem, &f->solver, err));
  s->solver = s->forward_solver = f->solver;
  TRY(solver_verify(f->solver, err));
  TRY(census_create(&s->model, &f->census, err));
  return s->resumes ? OK : model_start_solver(&s->model, f->solver, err);
}

static void follow_held_folder(simulation *s) {
  forward *f = s->own;
  f->checkpoint_path = path_in(folder_path(s->folder), OUTPUT_CHECKPOINT);
}

static status resume(simulation *s, error *err) {
  forward *f = s->own;
  checkpoint_header from;
  follow_held_folder(s);
  TRY(checkpoint_load(&f->checkpoint, f->solver, &from, err));
  s->history.restarts++;
  return observers_resume(s->observers, f->solver, &from, err);
}

static void end_after_next_step(simulation *s) {
  forward *f = s->own;
  ending_set(&s->model, f->solver);
  f->end_tick = solver_describe(f->solver).end_tick;
}

static status begin(simulation *s, error *err) {
  forward *f = s->own;
  const solver_report now = solver_describe(f->solver);
  follow_held_folder(s);
  f->tick = now.tick;
  f->end_tick = now.end_tick;
  f->period = lts_sync_period(now.clusters);
  f->stride = now.batch_ticks;
  f->saved = clock_seconds();
  if (s->model.clock.is_auto && f->ending.has_died_down) end_after_next_step(s);
  s->is_over = f->tick >= f->end_tick;
  return s->resumes ? OK : observers_observe(s->observers, f->solver, err);
}

static int64_t next_multiple(int64_t tick, int64_t unit) { return (tick / unit + 1) * unit; }

/* The next sync tick that is the first at or after a t that is a multiple of the interval, or end_tick. */
static int64_t next_due(const void *context, double interval) {
  const forward *f = context;
  const lts_clusters *clusters = &f->model->clusters;
  const double dt = clusters->dt;
  const double rounding = 1 - 1e-12;
  if (interval <= (double)f->period * dt) return next_multiple(f->tick, f->period);
  if (isinf(interval)) return f->end_tick;
  const double phase = fmod(f->model->clock.lead, interval);
  const double passed = floor(((double)(f->tick - f->tick % f->period) * dt / rounding - phase) / interval);
  const double time = fmin((phase + (passed + 1) * interval) * rounding, (double)f->end_tick * dt);
  const int64_t tick = lts_sync_tick(clusters, time);
  return tick > f->tick ? tick : next_multiple(f->tick, f->period);
}

static bool saves_at_end(const simulation *s) {
  const forward *f = s->own;
  if (f->keys.at_end != NULL) return f->keys.at_end->choice;
  return has_interval(&f->keys) || s->history.checkpoints > 0;
}

/* A run overshoots end_time, and records nothing there. So the checkpoint from which it can be extended is not at its
 * end, but one sync tick before. */
static int64_t next_checkpoint(const simulation *s) {
  const forward *f = s->own;
  if (f->wants_checkpoint) return next_multiple(f->tick, f->period);
  const int64_t last = f->end_tick - f->period;
  const int64_t due = next_due(f, f->keys.interval);
  return saves_at_end(s) && last > f->tick ? min_int64(due, last) : due;
}

/* Notes what is due when, and returns the tick at which the next stride ends. */
static int64_t schedule(simulation *s) {
  forward *f = s->own;
  f->checkpoint_due = next_checkpoint(s);
  f->look_due = min_int64(next_due(f, ending_look_interval(&s->model.clock)), f->end_tick);
  const int64_t output_due = observers_schedule(s->observers, next_due, f);
  const int64_t first_due = min_int64(output_due, min_int64(f->look_due, f->checkpoint_due));
  const int64_t pause = s->pause_tick > f->tick ? s->pause_tick : INT64_MAX;
  return min_int64(next_multiple(f->tick, f->stride), min_int64(first_due, pause));
}

static status advance(simulation *s, int64_t votes[VOTES], error *err) {
  forward *f = s->own;
  const int64_t ticks = schedule(s) - f->tick;
  const double before = clock_seconds();
  TRY(solver_advance(f->solver, ticks, err));
  const double after = clock_seconds();
  f->tick += ticks;
  const solver_report now = solver_describe(f->solver);
  s->share_done = now.share_done;
  s->share_simulated = (double)f->tick / (double)f->end_tick;
  const bool starves_gpu = now.batch_ticks > 1 && f->stride < (int64_t)FEWEST_BATCHES * now.batch_ticks;
  votes[VOTE_LONGER_STRIDES] = ticks == f->stride && (starves_gpu || after - before < SHORTEST_STRIDE);
  votes[VOTE_CHECKPOINT] = after - f->saved >= f->keys.wall_interval;
  return OK;
}

static void heed(forward *f, const int64_t votes[VOTES]) {
  const run_request asked = (run_request)votes[VOTE_REQUEST];
  if (votes[VOTE_LONGER_STRIDES]) f->stride *= 2;
  if (votes[VOTE_CHECKPOINT] || asked != REQUEST_NONE) f->wants_checkpoint = true;
  if (asked == REQUEST_STOP || (asked == REQUEST_CHECKPOINT && f->keys.stops_on_request)) f->stop = asked;
}

static status look_at_motion(simulation *s, error *err) {
  forward *f = s->own;
  const double before = clock_seconds();
  TRY(ending_look(&s->model, f->census, f->solver, &f->ending, err));
  *f->ending_timer += clock_seconds() - before;
  if (!f->ending.has_died_down) return OK;
  end_after_next_step(s);
  if (saves_at_end(s)) f->wants_checkpoint = true;
  return OK;
}

/* The outputs reach the disk first, so a checkpoint is never ahead of them. */
static status save(simulation *s, error *err) {
  forward *f = s->own;
  TRY(observers_flush(s->observers, err));
  const double before = clock_seconds();
  TRY(folder_sync(s->folder, err));
  run_count_stepping(s);
  s->history.checkpoints++;
  TRY(checkpoint_write(&f->checkpoint, f->solver, err));
  f->wants_checkpoint = false;
  f->saved = clock_seconds();
  *f->checkpoint_timer += f->saved - before;
  return OK;
}

static status react(simulation *s, const int64_t votes[VOTES], error *err) {
  forward *f = s->own;
  heed(f, votes);
  TRY(observers_observe(s->observers, f->solver, err));
  if (f->tick == f->look_due && f->tick < f->end_tick - f->period) TRY(look_at_motion(s, err));
  s->is_over = f->tick >= f->end_tick;
  const bool saves = f->tick == f->checkpoint_due || (f->wants_checkpoint && f->tick % f->period == 0);
  if (s->is_over || !saves) return OK;
  TRY(save(s, err));
  if (f->stop == REQUEST_NONE) return OK;
  s->is_over = true;
  s->outcome.stopped_by = f->stop;
  s->outcome.stopped_at = clock_time(&s->model.clock, observer_elapsed(f->solver));
  return OK;
}

static status finish_outputs(simulation *s, motion_left *left, error *err) {
  forward *f = s->own;
  const double before = clock_seconds();
  TRY(motion_measure(f->census, f->solver, left, err));
  *f->ending_timer += clock_seconds() - before;
  run_end end = {s->outcome.stopped_by == REQUEST_NONE, f->solver, left, NAN, 0, 0};
  TRY(observers_finish(s->observers, &end, err));
  f->moving.map_share = end.moving_share;
  f->moving.slipping_share = end.slipping_share;
  if (end.is_complete && end.fault_moment > 0)
    run_log(s, "rupture", "moment %.4g N m (Mw %.2f)", end.fault_moment, magnitude_of_moment(end.fault_moment));
  if (end.is_complete) ending_tell(s, &f->ending, left, &f->moving);
  return OK;
}

static status finish(simulation *s, run_summary *summary, error *err) {
  forward *f = s->own;
  motion_left left = {0};
  const status st = finish_outputs(s, &left, err);
  motion_free(&left);
  run_count_stepping(s);
  if (st != OK || s->outcome.stopped_by != REQUEST_NONE) return st;
  summary->moving = &f->moving;
  model_accuracy *accuracy = &summary->accuracy;
  TRY(model_measure_accuracy(&s->model, f->solver, accuracy, err));
  if (accuracy->is_known) {
    run_log(s, "error", "stress %.3e, velocity %.3e against the exact solution at t = %g s", accuracy->error.stress,
            accuracy->error.velocity, accuracy->time);
  }
  return OK;
}

static void destroy(simulation *s) {
  forward *f = s->own;
  census_destroy(f->census);
  solver_destroy(f->solver);
}

const run_kind forward_run = {
    .state_bytes = sizeof(forward),
    .prepare = prepare,
    .create_solver = create_solver,
    .resume = resume,
    .begin = begin,
    .advance = advance,
    .react = react,
    .finish = finish,
    .destroy = destroy,
};
