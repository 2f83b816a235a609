#include "provenance/summary.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "config/keys.h"
#include "folder/folder.h"
#include "folder/output_file.h"
#include "text/path.h"
#include "text/utc.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static run_totals add_up(const comm *ranks, const solver_report *own) {
  const int64_t rss = alloc_peak_bytes();
  run_totals t;
  t.cell_updates = comm_reduce_integer(ranks, COMM_SUM, own->cell_updates);
  t.halo_bytes = comm_reduce_integer(ranks, COMM_SUM, own->halo_bytes);
  t.most_rss_bytes = comm_reduce_integer(ranks, COMM_MAX, rss);
  t.rss_bytes = comm_reduce_integer(ranks, COMM_SUM, rss);
  t.flops = comm_reduce_real(ranks, COMM_SUM, own->flops);
  t.mean_wait = comm_reduce_real(ranks, COMM_SUM, own->wait_seconds) / comm_size(ranks);
  t.longest_wait = comm_reduce_real(ranks, COMM_MAX, own->wait_seconds);
  return t;
}

enum { EXACT = DBL_DECIMAL_DIG, TIMING_DIGITS = 9 };

/* These three add to the top level. Empty text is null. */
static void add_text(json *j, const char *key, const char *value) {
  json_add(j, j->root, key, value[0] != '\0' ? cJSON_CreateString(value) : cJSON_CreateNull());
}

static void add_count(json *j, const char *key, int64_t value) { json_add_integer(j, j->root, key, value); }
static void add_number(json *j, const char *key, double value) { json_add_number(j, j->root, key, value, EXACT); }

static void add_bounds(json *j, const double low[3], const double high[3]) {
  cJSON *corners = json_add_object(j, j->root, "bounds");
  cJSON *lows = json_add_array(j, corners, "low");
  cJSON *highs = json_add_array(j, corners, "high");
  for (int d = 0; d < 3; d++) {
    json_add_number(j, lows, NULL, low[d], EXACT);
    json_add_number(j, highs, NULL, high[d], EXACT);
  }
}

static void add_clusters(json *j, const lts_clusters *c) {
  add_number(j, "dt", c->dt);
  add_count(j, "rate", c->rate);
  cJSON *clusters = json_add_array(j, j->root, "clusters");
  for (int k = 0; k < c->count; k++) {
    cJSON *cluster = json_add_object(j, clusters, NULL);
    json_add_number(j, cluster, "step", c->dt * (double)c->period[k], EXACT);
    json_add_integer(j, cluster, "cells", c->cells[k]);
  }
  add_number(j, "lts_speedup", c->speedup);
}

static void add_points(json *j, const run_summary *s) {
  const model_event *event = &s->model->points.event;
  const utc_text origin = utc_text_of(event->origin_time);
  const utc_text start = utc_text_of(event->origin_time - event->origin_at);
  add_count(j, "sources", s->model->whole.sources);
  add_number(j, "moment", event->moment);
  add_number(j, "magnitude", event->magnitude);
  add_text(j, "origin_time", origin.text);
  add_text(j, "start_time", start.text);
  add_count(j, "receivers", s->model->whole.receivers);
  add_number(j, "echo_time", s->model->points.echo_time);
  add_count(j, "samples", model_sample_count(s->model));
  add_number(j, "sample_interval", s->model->receivers.interval);
}

/* What is known at the start. */
static void add_plan(json *j, const run_summary *s) {
  const model *m = s->model;
  const problem *p = &m->problem;
  add_count(j, "format_version", OUTPUT_FORMAT_VERSION);
  add_text(j, "version", s->version);
  add_text(j, "config", s->config);
  add_count(j, "cells", m->whole.cells);
  add_count(j, "fluid_cells", m->whole.fluid_cells);
  add_count(j, "padding_cells", m->whole.padding_cells);
  add_number(j, "padding_share", m->whole.padding_share);
  add_bounds(j, m->whole.box.low, m->whole.box.high);
  add_count(j, "order", p->order);
  cJSON *orders = json_add_array(j, j->root, "orders");
  for (int order = p->order; order >= MIN_ORDER; order--) {
    if (m->whole.cells_of_order[order] == 0) continue;
    cJSON *entry = json_add_object(j, orders, NULL);
    json_add_integer(j, entry, "order", order);
    json_add_integer(j, entry, "cells", m->whole.cells_of_order[order]);
  }
  add_text(j, "precision", precision_name(p->precision));
  add_text(j, "backend", s->solver.backend);
  add_text(j, "arch", s->solver.arch);
  add_count(j, "ranks", comm_size(p->ranks));
  add_count(j, "threads", s->solver.threads);
  add_number(j, "first_time", clock_time(&s->model->clock, 0));
  add_number(j, "end_time", s->model->clock.end_time);
  add_number(j, "end_time_limit", m->clock.is_auto ? m->clock.limit : NAN);
  add_clusters(j, s->solver.clusters);
  add_points(j, s);
  s->add_outputs(s->outputs, j);
  cJSON *messages = json_add_array(j, j->root, "warnings");
  for (int64_t i = 0; i < min_int64(m->warnings.count, MAX_WARNINGS); i++)
    json_add_text(j, messages, NULL, m->warnings.kept[i].message);
  add_count(j, "restarts", s->history->restarts);
}

static void add_accuracy(json *j, const model_accuracy *a) {
  if (a->is_known) {
    cJSON *errors = json_add_object(j, j->root, "error");
    json_add_number(j, errors, "time", a->time, EXACT);
    json_add_number(j, errors, "stress", a->error.stress, EXACT);
    json_add_number(j, errors, "velocity", a->error.velocity, EXACT);
  } else if (a->why_not != NULL) {
    add_text(j, "error", "");
    add_text(j, "no_exact_solution", a->why_not);
  }
}

static void add_adjoint(json *j, const adjoint_report *a, double misfit) {
  add_number(j, "misfit", misfit);
  cJSON *costs = json_add_object(j, j->root, "adjoint");
  json_add_number(j, costs, "budget_bytes", rint(a->budget), EXACT);
  json_add_number(j, costs, "planned_bytes", rint(a->plan.bytes), EXACT);
  json_add_integer(j, costs, "segments", a->plan.segments);
  json_add_integer(j, costs, "segment_steps", a->plan.segment_ticks);
  json_add_integer(j, costs, "snapshots", a->plan.states);
  json_add_number(j, costs, "forward_runs", a->plan.forward_runs, 6);
  json_add_number(j, costs, "forward_seconds", a->forward_seconds, TIMING_DIGITS);
  json_add_number(j, costs, "repeating_seconds", a->repeating_seconds, TIMING_DIGITS);
  json_add_number(j, costs, "reverse_seconds", a->reverse_seconds, TIMING_DIGITS);
}

static void add_seconds(json *j, const run_summary *s) {
  const run_history *h = s->history;
  cJSON *seconds = json_add_object(j, j->root, "seconds");
  json_add_number(j, seconds, "setup", h->setup_seconds, TIMING_DIGITS);
  json_add_number(j, seconds, "stepping", h->stepping_seconds, TIMING_DIGITS);
  for (int i = 0; i < h->timer_count; i++)
    json_add_number(j, seconds, h->timers[i].name, h->timers[i].seconds, TIMING_DIGITS);
  json_add_number(j, seconds, "total", h->setup_seconds + h->stepping_seconds, TIMING_DIGITS);
  json_add_number(j, seconds, "report", s->report_seconds, TIMING_DIGITS);
}

static void add_summary(json *j, const run_summary *s) {
  const run_totals *t = &s->totals;
  const problem *p = &s->model->problem;
  add_plan(j, s);
  add_count(j, "checkpoints", s->history->checkpoints);
  add_number(j, "simulated_time", clock_time(&s->model->clock, (double)s->solver.tick * s->solver.clusters->dt));
  if (s->moving != NULL) {
    add_number(j, "map_share_still_moving", s->moving->map_share);
    add_count(j, "receivers_still_moving", s->moving->receivers);
  }
  add_accuracy(j, &s->accuracy);
  if (s->adjoint != NULL) add_adjoint(j, s->adjoint, s->misfit);
  add_count(j, "cell_updates", t->cell_updates);
  add_number(j, "flops", t->flops);
  const bool several = comm_size(p->ranks) > 1;
  const bool on_gpus = s->solver.gpu_transfer != GPU_TRANSFER_AUTO;
  add_text(j, "comm_mode", several ? config_comm_word("mode", s->solver.comm_mode) : "none");
  add_text(j, "gpu_transfer", several && on_gpus ? config_comm_word("gpu_transfer", s->solver.gpu_transfer) : "none");
  add_number(j, "imbalance", s->model->whole.imbalance);
  add_count(j, "halo_bytes", t->halo_bytes);
  cJSON *wait = json_add_object(j, j->root, "wait_seconds");
  json_add_number(j, wait, "mean", t->mean_wait, TIMING_DIGITS);
  json_add_number(j, wait, "max", t->longest_wait, TIMING_DIGITS);
  add_count(j, "peak_rss_bytes", t->most_rss_bytes);
  add_count(j, "total_rss_bytes", t->rss_bytes);
  add_seconds(j, s);
}

/* Collective, unless `ranks` is NULL. */
static status write_file(const comm *ranks, const char *directory, const char *name,
                         void (*add)(json *j, const run_summary *s), const run_summary *s, error *err) {
  json j = json_create();
  add(&j, s);
  char *text = NULL;
  status st = comm_agree(ranks, json_text(&j, JSON_INDENTED, &text, err), err);
  json_free(&j);
  if (st == OK) st = output_replace_text(ranks, directory, name, text, err);
  free(text);
  return st;
}

status summary_write_start(const char *directory, const run_summary *s, error *err) {
  return write_file(s->model->problem.ranks, directory, OUTPUT_RUN, add_plan, s, err);
}

status summary_write(const char *directory, run_summary *s, error *err) {
  const comm *ranks = s->model->problem.ranks;
  s->totals = add_up(ranks, &s->solver);
  return write_file(ranks, directory, OUTPUT_SUMMARY, add_summary, s, err);
}

status summary_add_report(const char *directory, run_summary *s, double seconds, error *err) {
  s->report_seconds = seconds;
  return write_file(NULL, directory, OUTPUT_SUMMARY, add_summary, s, err);
}

bool summary_has_reached(const comm *ranks, const char *directory, const model_clock *clock) {
  cJSON *summary = NULL; /* It stays so if no run has finished. */
  if (comm_rank(ranks) == 0) json_load(path_in(directory, OUTPUT_SUMMARY).text, &summary, &(error){""});
  double end_time = json_find_number(summary, clock->is_auto ? "end_time_limit" : "end_time");
  cJSON_Delete(summary);
  comm_broadcast(ranks, 0, &end_time, sizeof end_time);
  return end_time >= clock->end_time;
}

static void add_records(json *j, const run_summary *s) {
  add_count(j, "format_version", OUTPUT_FORMAT_VERSION);
  json_add(j, j->root, "from_greens", cJSON_CreateTrue());
  add_number(j, "first_time", clock_time(&s->model->clock, 0));
  add_number(j, "end_time", s->model->clock.end_time);
  add_points(j, s);
}

status summary_write_records(const char *directory, const model *m, error *err) {
  return write_file(NULL, directory, OUTPUT_RUN, add_records, &(run_summary){.model = m}, err);
}
