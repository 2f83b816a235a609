/* --restart: what must hold for a run to go on from its checkpoint. */
#include "simulate_parts.h"

#include "base/vector.h"
#include "observers/energy.h"
#include "seismograms/traces.h"

#include <stdlib.h>

static bool has_same_steps(const simulation *s) {
  const checkpoint_header *h = &s->state;
  const lts_clusters *c = &s->model->clusters;
  return h->dt == c->dt && h->rate == c->rate && h->clusters == c->count &&
         signatures_agree(&h->model.of[PART_CLUSTERS], &s->subject.fingerprint.of[PART_CLUSTERS]);
}

static status fix_key(tree *config, const char *key, double value, error *err) {
  char assignment[64];
  snprintf(assignment, sizeof assignment, "time_stepping.%s=%.17g", key, value);
  const status st = tree_set(config, assignment, err);
  if (st != OK) return st;
  node *fixed = node_find(node_find(config->root, "time_stepping"), key);
  fixed->number = value;
  fixed->origin = OUTPUT_CHECKPOINT;
  return OK;
}

static status fix_keys(const simulation *s, error *err) {
  tree *config = s->setup.config;
  status st = fix_key(config, "dt", s->state.dt, err);
  if (st == OK) st = fix_key(config, "rate", (double)s->state.rate, err);
  if (st == OK) st = fix_key(config, "clusters", (double)s->state.clusters, err);
  return comm_agree(s->ranks, st, err);
}

static status reload(simulation *s, const uint8_t *of_cell, int64_t cell_count, error *err) {
  const char *backend = s->model->problem.backend;
  model_free(s->model);
  model_checkpoint from = *s->setup.checkpoint;
  from.of_cell = of_cell;
  from.cell_count = cell_count;
  const status st = model_resume(s->setup.config->root, s->ranks, &from, s->model, err);
  s->model->problem.backend = backend;
  if (st == OK) s->subject.fingerprint = fingerprint_of(s->model, &s->recording);
  if (st == FAILED || (st == OK && has_same_steps(s))) return st;
  return fail_at(err, BAD_INPUT, s->checkpoint_path.text, 0,
                 "its steps (dt = %.6g s) do not suit this config; give time_stepping as it was, or run without "
                 "--restart to start again",
                 s->state.dt);
}

/* The choice of steps depends on end_time, the cfl and the release, while the state of sources, losses and peaks holds
 * only for each cell's own step. So the model is loaded again with the earlier choice. */
static status keep_steps(simulation *s, error *err) {
  uint8_t *of_cell = NULL;
  int64_t count = 0;
  status st = checkpoint_read_clusters(&s->subject, &s->state, &of_cell, &count, err);
  if (st == OK) st = fix_keys(s, err);
  if (st == OK) st = reload(s, of_cell, count, err);
  free(of_cell);
  if (st != OK) return st;
  warn_with(&s->model->warnings, error_set, s->checkpoint_path.text, 0,
            "its time steps are kept; a run of this config from t = 0 would take others");
  return OK;
}

double simulation_saved_at(const simulation *s) {
  return clock_time(&s->model->clock, (double)s->state.tick * s->state.dt);
}

static status check_time_left(const simulation *s, error *err) {
  const double time = simulation_saved_at(s);
  if (time < s->model->clock.end_time) return OK;
  return refuse(err, node_find(s->setup.config->root, "end_time"),
                "the checkpoint is at %.6g s already; give a later time, or run without --restart to start again",
                time);
}

status restart_prepare(simulation *s, error *err) {
  s->resumes = s->setup.checkpoint != NULL;
  if (!s->resumes) return OK;
  status st = checkpoint_read_header(s->ranks, s->checkpoint_path.text, &s->state, err);
  if (st == OK) st = checkpoint_compare(&s->subject, &s->state, PART_FIELDS, err);
  if (st == OK) st = check_time_left(s, err);
  return st == OK && !has_same_steps(s) ? keep_steps(s, err) : st;
}

static double recorded_peak(const trace *t, int64_t kept) {
  double peak = 0;
  for (int64_t i = 0; i < kept && i < t->samples && t->column[VX] != NULL; i++)
    peak = fmax(peak, vector_length((double[]){t->column[VX][i], t->column[VY][i], t->column[VZ][i]}));
  return peak;
}

/* A checkpoint of version 1 lacks the receivers' peaks, against which their motion is judged at the end. */
static status recall_peaks(simulation *s, int64_t kept, error *err) {
  const stations *own = &s->model->points.stations;
  traces *records = NULL;
  status st = traces_open(s->setup.directory, &records, err);
  for (int64_t i = 0; i < own->count && st == OK; i++) {
    trace t;
    st = traces_read(records, own->items[i].index, own->items[i].name, &t, err);
    if (st == OK) receivers_set_peak(s->solver, i, recorded_peak(&t, kept));
    trace_free(&t);
  }
  traces_close(records);
  return comm_agree(s->ranks, st, err);
}

status restart_load(simulation *s, bool *finished, error *err) {
  *finished = summary_has_reached(s->ranks, s->setup.directory, &s->model->clock);
  if (*finished) return OK;
  status st = checkpoint_load(&s->subject, s->solver, &s->state, err);
  s->state.history.restarts++;
  const int64_t kept = samples_before(s->model->receivers.interval, s->state.tick, s->state.dt);
  if (st == OK) st = recorder_check(s->records, kept, err);
  if (st == OK && s->state.version == 1) st = recall_peaks(s, kept, err);
  if (st == OK) st = fields_check(s->fields, s->state.tick, err);
  return st == OK ? energy_check(s->ranks, s->setup.directory, s->state.energy_rows, err) : st;
}
