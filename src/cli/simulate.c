#include "simulate_parts.h"

#include "describe.h"

#include "base/clock.h"
#include "inverse/model_file.h"
#include "results/energy.h"
#include "results/tables.h"
#include "text/path.h"

#include <stdlib.h>

static bool speaks(const simulation *s) { return comm_rank(s->ranks) == 0; }

static bool writes_model(const simulation *s) {
  return node_find(node_find(s->plan.config->root, "output"), "model")->choice;
}

double simulation_bytes(const simulation *s) {
  const node *keys = node_find(s->plan.config->root, "checkpoint"), *at_end = node_find(keys, "at_end");
  /* An old checkpoint stays until the new one is whole. */
  const int checkpoints =
      node_find(keys, "interval") || node_find(keys, "wall_interval") ? 2 : at_end && at_end->choice;
  const double left = 1 - (double)s->state.tick * s->state.dt / s->model->problem.end_time;
  return left * (seismograms_bytes(s->model, &s->recording) + fields_bytes(s->fields)) + s->audio.bytes +
         (writes_model(s) ? model_file_bytes(s->model) : 0) +
         (s->resumes ? 1 : checkpoints) * checkpoint_bytes(s->model);
}

status simulation_prepare(const run_plan *plan, simulation **out, error *err) {
  model *m = plan->model;
  const comm *ranks = m->problem.ranks;
  const node *config = plan->config->root;
  simulation *s = *out = calloc(1, sizeof *s);
  if (s != NULL) *s = (simulation){*plan, m, ranks, .checkpoint_path = path_join(plan->directory, OUTPUT_CHECKPOINT)};
  status st = comm_agree(ranks, s != NULL && s->checkpoint_path != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = recording_read(config, &s->recording, err);
  if (st == OK) st = audio_read(config, m, &s->recording, &s->audio, err);
  if (st != OK) return st;
  s->subject =
      (checkpoint_subject){.path = s->checkpoint_path, .model = m, .fingerprint = fingerprint_of(m, &s->recording)};
  if (plan->restart) st = restart_prepare(s, err);
  if (st == OK) st = fields_create(config, m, plan->directory, &s->fields, err);
  if (st != OK) return st;
  m->problem.rotation = s->recording.has_quantity[QUANTITY_ROTATION];
  s->subject.fingerprint.of[PART_FIELDS] = fingerprint_of_fields(&m->problem);
  s->subject.watched_rows = fields_watched_rows(s->fields);
  s->subject.watched_total = fields_watched_total(s->fields);
  if (s->resumes) st = checkpoint_compare(&s->subject, &s->state, MODEL_PARTS, err);
  return st == OK ? folder_check(plan, simulation_bytes(s), err) : st;
}

static status take_timed_survey(void *context, int which, int64_t sample, const float *values, error *err) {
  simulation *s = context;
  const double before = clock_seconds();
  const status st = s->snapshots.take_survey(s->snapshots.survey_context, which, sample, values, err);
  s->state.history.seconds[TASK_SNAPSHOTS] += clock_seconds() - before;
  return st;
}

static status create_solver(simulation *s, error *err) {
  status st =
      comm_agree(s->ranks, seismograms_create(s->model, &s->recording, s->plan.directory, &s->records, err), err);
  if (st != OK) return st;
  sample_sink sink = seismograms_sink(s->records);
  fields_attach(s->fields, &s->snapshots);
  sink.take_survey = take_timed_survey, sink.survey_context = s;
  st = solver_create(&s->model->problem, sink, &s->solver, err);
  if (st == OK) st = solver_verify(s->solver, err);
  return st == OK && !s->resumes ? model_start_solver(s->model, s->solver, err) : st;
}

static void announce(const simulation *s) {
  describe_start(s->model, solver_describe(s->solver));
  if (!speaks(s)) return;
  if (s->audio.speedup > 0) fprintf(stderr, "sound      WAV files, sped up %g times\n", s->audio.speedup);
  if (s->resumes)
    fprintf(stderr, "restart    from the checkpoint at t = %.6g s\n", (double)s->state.tick * s->state.dt);
  if (s->plan.restart && !s->resumes)
    fprintf(stderr, "restart    from t = 0, since there is no %s\n", s->checkpoint_path);
  describe_previous(output_previous(s->folder));
}

static run_summary summary_of(const simulation *s) {
  return (run_summary){.version = SEISSOLC_VERSION,
                       .config = s->plan.config->root->origin,
                       .model = s->model,
                       .recording = &s->recording,
                       .audio_speedup = s->audio.speedup,
                       .solver = solver_describe(s->solver),
                       .history = s->state.history};
}

static status start_outputs(simulation *s, error *err) {
  const char *directory = s->plan.directory;
  const run_summary summary = summary_of(s);
  const int64_t kept = samples_before(s->model->problem.sample_interval, s->state.tick, s->model->clusters.dt);
  status st = fields_start(s->fields, s->state.tick, err);
  if (st == OK) st = tables_write(directory, s->plan.config->root, s->model, err);
  if (st == OK) st = summary_write_start(directory, &summary, err);
  if (st == OK && writes_model(s)) st = model_file_write(s->model, directory, err);
  if (st == OK) st = seismograms_start(s->records, kept, err);
  return st == OK ? energy_start(s->ranks, directory, s->state.energy_rows, err) : st;
}

static status finish(simulation *s, interruption stopped_by, error *err) {
  const double before = clock_seconds();
  status st = fields_finish(s->fields, s->solver, err);
  if (st == OK && stopped_by != INTERRUPTION_NONE) {
    folder_write_report(&s->plan);
    return fail(err, FAILED, "stopped by %s at t = %.6g s, after writing %s; add --restart to go on",
                stopped_by == INTERRUPTION_TERM ? "SIGTERM" : "SIGUSR1", (double)s->state.tick * s->model->clusters.dt,
                s->checkpoint_path);
  }
  const double mapped = clock_seconds();
  if (st == OK) st = audio_write(&s->audio, s->model, s->plan.directory, err);
  double *seconds = s->state.history.seconds;
  seconds[TASK_MAPS] += mapped - before;
  seconds[TASK_SEISMOGRAMS] += clock_seconds() - mapped;
  seconds[TASK_STEPPING] += clock_seconds() - before;
  run_summary summary = summary_of(s);
  const model_accuracy *accuracy = &summary.accuracy;
  if (st == OK) st = model_measure_accuracy(s->model, s->solver, &summary.accuracy, err);
  if (st == OK) st = summary_write(s->plan.directory, &summary, err);
  if (st == OK && accuracy->is_known && speaks(s)) {
    fprintf(stderr, "error      stress %.3e, velocity %.3e against the exact solution at t = %g s\n",
            accuracy->error.stress, accuracy->error.velocity, accuracy->time);
  }
  if (st == OK) folder_name_results(&s->plan, NULL);
  return st;
}

status simulation_run(simulation *s, error *err) {
  bool finished = false;
  status st = create_solver(s, err);
  if (st == OK) st = output_open(s->ranks, s->plan.directory, s->plan.restart, &s->folder, err);
  if (st == OK && s->resumes) st = restart_load(s, &finished, err);
  if (st == OK && finished) folder_name_results(&s->plan, "already: an earlier run has reached end_time");
  if (st != OK || finished) return st;
  st = s->resumes ? output_reopen(s->folder, err) : output_set_aside(s->folder, err);
  if (st != OK) return st;
  signals_catch_term();
  announce(s);
  st = start_outputs(s, err);
  s->state.history.seconds[TASK_SETUP] += clock_seconds() - s->plan.started;
  interruption stopped_by = INTERRUPTION_NONE;
  if (st == OK) st = simulation_step(s, &stopped_by, err);
  seismograms_destroy(s->records); /* Closes the files that the sound and the report are made from. */
  s->records = NULL;
  return st == OK ? finish(s, stopped_by, err) : st;
}

void simulation_destroy(simulation *s) {
  if (s == NULL) return;
  solver_destroy(s->solver);
  seismograms_destroy(s->records);
  fields_destroy(s->fields);
  output_close(s->folder);
  free(s->checkpoint_path);
  free(s);
}
