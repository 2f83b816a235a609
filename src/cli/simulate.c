#include "simulate_parts.h"

#include "describe.h"
#include "messages.h"

#include "base/clock.h"
#include "observers/energy.h"
#include "provenance/model_file.h"
#include "text/path.h"

#include <stdlib.h>

static bool writes_model(const simulation *s) {
  return node_find(node_find(s->setup.config->root, "output"), "model")->choice;
}

/* How many new checkpoints may be on the disk at once. An old one stays until the next is whole. */
static int checkpoints_to_fit(const simulation *s) {
  const node *keys = node_find(s->setup.config->root, "checkpoint"), *at_end = node_find(keys, "at_end");
  if (s->resumes) return 1;
  if (node_find(keys, "interval") != NULL || node_find(keys, "wall_interval") != NULL) return 2;
  return at_end != NULL && at_end->choice ? 1 : 0;
}

double simulation_bytes(const simulation *s) {
  const double share_left = 1 - (double)s->state.tick * s->state.dt / s->model->problem.end_time;
  return folder_bytes(s->model, &s->recording, share_left) + share_left * fields_bytes(s->fields) + s->audio.bytes +
         (writes_model(s) ? model_file_bytes(s->model) : 0) + checkpoints_to_fit(s) * checkpoint_bytes(s->model);
}

static file_path checkpoint_name(const simulation *s) {
  return path_in(folder_name(s->setup.folder).text, OUTPUT_CHECKPOINT);
}

static status check_folder(const simulation *s, error *err) {
  const node *keys = node_find(s->setup.config->root, "output");
  const run_outputs outputs = {.recording = &s->recording,
                               .has_sound = s->audio.speedup > 0,
                               .has_model = writes_model(s),
                               .has_maps = node_find(node_find(keys, "maps"), "enabled")->choice,
                               .has_volume = node_find(keys, OUTPUT_VOLUME) != NULL,
                               .has_surface = node_find(keys, OUTPUT_SURFACE) != NULL};
  return folder_check(&s->setup, &outputs, simulation_bytes(s), err);
}

status simulation_prepare(const run_setup *setup, simulation **out, error *err) {
  model *m = setup->model;
  const comm *ranks = m->problem.ranks;
  const node *config = setup->config->root;
  simulation *s = *out = calloc(1, sizeof *s);
  if (s != NULL) *s = (simulation){.setup = *setup, .model = m, .ranks = ranks};
  status st = comm_agree(ranks, s != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = recording_read(config, &s->recording, err);
  if (st == OK) st = audio_read(config, m, &s->recording, &s->audio, err);
  if (st != OK) return st;
  s->checkpoint_path = checkpoint_name(s);
  s->subject = (checkpoint_subject){
      .path = s->checkpoint_path.text, .model = m, .fingerprint = fingerprint_of(m, &s->recording)};
  if (setup->restart) st = restart_prepare(s, err);
  if (st == OK) st = fields_create(config, m, setup->directory, &s->fields, err);
  if (st != OK) return st;
  m->receivers.rotation = s->recording.has_quantity[QUANTITY_ROTATION];
  s->subject.fingerprint.of[PART_FIELDS] = fingerprint_of_fields(&m->problem);
  if (s->resumes) st = checkpoint_compare(&s->subject, &s->state, MODEL_PARTS, err);
  return st == OK ? check_folder(s, err) : st;
}

static status create_solver(simulation *s, error *err) {
  status st = comm_agree(s->ranks, recorder_create(s->model, &s->recording, s->setup.directory, &s->records, err), err);
  if (st != OK) return st;
  s->model->receivers.sink = recorder_sink(s->records);
  fields_attach(s->fields, &s->state.history.seconds[TASK_SNAPSHOTS]);
  st = solver_create(&s->model->problem, &s->solver, err);
  if (st == OK) st = solver_verify(s->solver, err);
  if (st == OK) st = census_create(s->model, &s->census, err);
  return st == OK && !s->resumes ? model_start_solver(s->model, s->solver, err) : st;
}

static void announce(const simulation *s) {
  describe_start(s->model, solver_describe(s->solver));
  if (s->audio.speedup > 0) message_log(s->ranks, "sound", "WAV files, sped up %g times", s->audio.speedup);
  if (s->resumes) {
    message_log(s->ranks, "restart", "from the checkpoint at t = %.6g s", simulation_saved_at(s));
  } else if (s->setup.restart) {
    message_log(s->ranks, "restart", "from t = 0, since there is no %s", checkpoint_name(s).text);
  }
  describe_previous(s->ranks, folder_previous(s->setup.folder));
}

static run_summary summary_of(const simulation *s) {
  run_summary summary = folder_summary(&s->setup, &s->recording, s->solver, s->state.history);
  summary.audio_speedup = s->audio.speedup;
  return summary;
}

static status start_outputs(simulation *s, error *err) {
  const run_summary summary = summary_of(s);
  const int64_t kept = samples_before(s->model->receivers.interval, s->state.tick, s->model->clusters.dt);
  status st = fields_start(s->fields, s->state.tick, err);
  if (st == OK) st = folder_start(&s->setup, &summary, writes_model(s), err);
  if (st == OK) st = recorder_start(s->records, kept, err);
  return st == OK ? energy_start(s->ranks, s->setup.directory, s->state.energy_rows, err) : st;
}

static status finish(simulation *s, interruption stopped_by, error *err) {
  const double before = clock_seconds();
  motion_left left = {0};
  still_moving moving = {0};
  status st = motion_measure(s->census, s->solver, &left, err);
  if (st == OK) st = fields_finish(s->fields, s->solver, &left, &moving.map_share, err);
  if (st == OK && stopped_by == INTERRUPTION_NONE) ending_tell(s, &left, &moving);
  motion_free(&left);
  if (st == OK && stopped_by != INTERRUPTION_NONE) {
    folder_write_report(&s->setup);
    return fail(err, FAILED, "stopped by %s at t = %.6g s, after writing %s; add --restart to go on",
                stopped_by == INTERRUPTION_TERM ? "SIGTERM" : "SIGUSR1", simulation_saved_at(s),
                checkpoint_name(s).text);
  }
  const double mapped = clock_seconds();
  if (st == OK) st = audio_write(&s->audio, s->model, s->setup.directory, err);
  double *seconds = s->state.history.seconds;
  seconds[TASK_MAPS] += mapped - before;
  seconds[TASK_SEISMOGRAMS] += clock_seconds() - mapped;
  seconds[TASK_STEPPING] += clock_seconds() - before;
  run_summary summary = summary_of(s);
  summary.moving = &moving;
  const model_accuracy *accuracy = &summary.accuracy;
  if (st == OK) st = model_measure_accuracy(s->model, s->solver, &summary.accuracy, err);
  if (st == OK) st = summary_write(s->setup.directory, &summary, err);
  if (st == OK && accuracy->is_known) {
    message_log(s->ranks, "error", "stress %.3e, velocity %.3e against the exact solution at t = %g s",
                accuracy->error.stress, accuracy->error.velocity, accuracy->time);
  }
  if (st == OK) folder_finish(&s->setup, &summary);
  return st;
}

status simulation_run(simulation *s, error *err) {
  bool finished = false;
  status st = create_solver(s, err);
  if (st == OK) st = folder_hold(s->setup.folder, s->setup.restart, err);
  s->checkpoint_path = path_in(s->setup.directory, OUTPUT_CHECKPOINT);
  if (st == OK && s->resumes) st = restart_load(s, &finished, err);
  if (st == OK && finished) folder_finish(&s->setup, NULL);
  if (st != OK || finished) return st;
  st = s->resumes ? folder_reopen(s->setup.folder, err) : folder_set_aside(s->setup.folder, err);
  if (st != OK) return st;
  signals_catch_term();
  announce(s);
  st = start_outputs(s, err);
  s->state.history.seconds[TASK_SETUP] += clock_seconds() - s->setup.started;
  interruption stopped_by = INTERRUPTION_NONE;
  if (st == OK) st = simulation_step(s, &stopped_by, err);
  recorder_destroy(s->records); /* Closes the files that the sound and the report are made from. */
  s->records = NULL;
  return st == OK ? finish(s, stopped_by, err) : st;
}

void simulation_destroy(simulation *s) {
  if (s == NULL) return;
  census_destroy(s->census);
  solver_destroy(s->solver);
  recorder_destroy(s->records);
  fields_destroy(s->fields);
  audio_free(&s->audio);
  free(s);
}
