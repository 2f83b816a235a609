#include "provenance/summary.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "config/keys.h"
#include "folder/folder.h"
#include "folder/output_file.h"
#include "text/path.h"
#include "text/text.h"
#include "text/utc.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const task_names[TASKS] = {"setup",  "stepping",    "seismograms", "snapshots",
                                       "energy", "checkpoints", "maps"};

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

/* The bytes of the UTF-8 character that starts here, or 0 if none does. */
static int character_length(const unsigned char *c) {
  static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  if (*c < 0x80) return 1;
  if (*c < 0xc0 || *c >= 0xf8) return 0;
  const int length = *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
  uint32_t code = *c & 0x7fU >> length;
  for (int i = 1; i < length; i++) {
    if ((c[i] & 0xc0) != 0x80) return 0;
    code = code << 6 | (c[i] & 0x3fU);
  }
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  return code >= least_code[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

/* JSON is UTF-8, but a path need not be, and a message may have been cut within a character. */
static void print_quoted(FILE *file, const char *text) {
  fputc('"', file);
  for (const unsigned char *c = (const unsigned char *)text; *c != '\0';) {
    const int length = character_length(c);
    if (length == 0) {
      fputs("\\ufffd", file);
    } else if (*c < ' ' || *c == '"' || *c == '\\') {
      fprintf(file, "\\u%04x", *c);
    } else {
      fwrite(c, 1, (size_t)length, file);
    }
    c += length > 0 ? length : 1;
  }
  fputc('"', file);
}

/* Empty text is null. */
static void print_text(FILE *file, const char *key, const char *value) {
  fprintf(file, "  \"%s\": ", key);
  if (value[0] == '\0') {
    fputs("null", file);
  } else {
    print_quoted(file, value);
  }
  fputs(",\n", file);
}

static void print_list(FILE *file, const char *key, const char *const *items, int count) {
  fprintf(file, "  \"%s\": [", key);
  for (int i = 0; i < count; i++) {
    if (i > 0) fputs(", ", file);
    print_quoted(file, items[i]);
  }
  fputs("],\n", file);
}

static void print_count(FILE *file, const char *key, int64_t value) {
  fprintf(file, "  \"%s\": %" PRId64 ",\n", key, value);
}

static void print_number(FILE *file, const char *key, double value) {
  if (isfinite(value)) {
    fprintf(file, "  \"%s\": %.17g,\n", key, value);
  } else {
    print_text(file, key, "");
  }
}

static void print_clusters(FILE *file, const lts_clusters *c) {
  print_number(file, "dt", c->dt);
  print_count(file, "rate", c->rate);
  fputs("  \"clusters\": [\n", file);
  for (int k = 0; k < c->count; k++) {
    fprintf(file, "    {\"step\": %.17g, \"cells\": %" PRId64 "}%s\n", c->dt * (double)c->period[k], c->cells[k],
            k + 1 < c->count ? "," : "");
  }
  fputs("  ],\n", file);
  print_number(file, "lts_speedup", c->speedup);
}

static void print_points(FILE *file, const run_summary *s) {
  const problem whole = model_whole_problem(s->model);
  const model_event *event = &s->model->points.event;
  const utc_text origin = utc_text_of(event->origin_time), start = utc_text_of(event->origin_time - event->origin_at);
  print_count(file, "sources", whole.source_count);
  print_number(file, "moment", event->moment);
  print_number(file, "magnitude", event->magnitude);
  print_text(file, "origin_time", origin.text);
  print_text(file, "start_time", start.text);
  print_count(file, "receivers", whole.receiver_count);
  print_number(file, "echo_time", s->model->points.echo_time);
  print_count(file, "samples", problem_sample_count(&whole));
  print_number(file, "sample_interval", whole.sample_interval);
  const char *names[FORMATS + QUANTITIES];
  int count = 0;
  for (record_format f = 0; f < FORMATS; f++) {
    if (s->recording->has_format[f]) names[count++] = format_names[f];
  }
  print_list(file, "formats", names, count);
  count = 0;
  for (quantity q = 0; q < QUANTITIES; q++) {
    if (s->recording->has_quantity[q]) names[count++] = quantity_table[q].name;
  }
  print_list(file, "quantities", names, count);
  print_number(file, "audio_speedup", s->audio_speedup > 0 ? s->audio_speedup : NAN);
}

/* What is known at the start. It leaves the object open, with no comma after its last field. */
static void print_plan(FILE *file, const run_summary *s) {
  const model *m = s->model;
  const problem *p = &m->problem;
  fputs("{\n", file);
  print_count(file, "format_version", OUTPUT_FORMAT_VERSION);
  print_text(file, "version", s->version);
  print_text(file, "config", s->config);
  print_count(file, "cells", m->whole.cells);
  print_count(file, "fluid_cells", m->whole.fluid_cells);
  print_count(file, "padding_cells", m->whole.padding_cells);
  print_number(file, "padding_share", m->whole.padding_share);
  fprintf(file, "  \"bounds\": {\"low\": [%.17g, %.17g, %.17g], \"high\": [%.17g, %.17g, %.17g]},\n",
          POINT_VALUES(m->whole.box.low), POINT_VALUES(m->whole.box.high));
  print_count(file, "order", p->order);
  print_text(file, "precision", precision_name(p->precision));
  print_text(file, "backend", s->solver.backend);
  print_text(file, "arch", s->solver.arch);
  print_count(file, "ranks", comm_size(p->ranks));
  print_count(file, "threads", s->solver.threads);
  print_number(file, "first_time", clock_time(&s->model->clock, 0));
  print_number(file, "end_time", s->model->clock.end_time);
  print_number(file, "end_time_limit", m->clock.is_auto ? m->clock.limit : NAN);
  print_clusters(file, s->solver.clusters);
  print_points(file, s);
  const char *messages[MAX_WARNINGS];
  for (int i = 0; i < MAX_WARNINGS; i++) messages[i] = m->warnings.kept[i].message;
  print_list(file, "warnings", messages, (int)min_int64(m->warnings.count, MAX_WARNINGS));
  fprintf(file, "  \"restarts\": %" PRId64, s->history.restarts);
}

static void print_start(FILE *file, const void *summary) {
  print_plan(file, summary);
  fputs("\n}\n", file);
}

static void print_accuracy(FILE *file, const model_accuracy *a) {
  if (a->is_known) {
    fprintf(file, "  \"error\": {\"time\": %.17g, \"stress\": %.17g, \"velocity\": %.17g},\n", a->time, a->error.stress,
            a->error.velocity);
  } else if (a->why_not != NULL) {
    print_text(file, "error", "");
    print_text(file, "no_exact_solution", a->why_not);
  }
}

static void print_adjoint(FILE *file, const adjoint_report *a, double misfit) {
  print_number(file, "misfit", misfit);
  fprintf(file,
          "  \"adjoint\": {\"budget_bytes\": %.0f, \"planned_bytes\": %.0f, \"segments\": %" PRId64
          ", \"segment_steps\": %" PRId64 ", \"snapshots\": %" PRId64 ", \"forward_runs\": %.6g,\n",
          a->budget, a->plan.bytes, a->plan.segments, a->plan.segment_ticks, a->plan.snapshots, a->plan.forward_runs);
  fprintf(file, "    \"forward_seconds\": %.6f, \"repeating_seconds\": %.6f, \"reverse_seconds\": %.6f},\n",
          a->forward_seconds, a->repeating_seconds, a->reverse_seconds);
}

static void print_summary(FILE *file, const void *context) {
  const run_summary *s = context;
  const run_totals *t = &s->totals;
  const problem *p = &s->model->problem;
  print_plan(file, s);
  fputs(",\n", file);
  print_count(file, "checkpoints", s->history.checkpoints);
  print_number(file, "simulated_time", clock_time(&s->model->clock, (double)s->solver.tick * s->solver.clusters->dt));
  if (s->moving != NULL) {
    print_number(file, "map_share_still_moving", s->moving->map_share);
    print_count(file, "receivers_still_moving", s->moving->receivers);
  }
  print_accuracy(file, &s->accuracy);
  if (s->adjoint != NULL) print_adjoint(file, s->adjoint, s->misfit);
  print_count(file, "cell_updates", t->cell_updates);
  print_number(file, "flops", t->flops);
  const bool several = comm_size(p->ranks) > 1, on_gpus = s->solver.gpu_transfer != GPU_TRANSFER_AUTO;
  print_text(file, "comm_mode", several ? config_comm_word("mode", s->solver.comm_mode) : "none");
  print_text(file, "gpu_transfer",
             several && on_gpus ? config_comm_word("gpu_transfer", s->solver.gpu_transfer) : "none");
  print_number(file, "imbalance", s->model->whole.imbalance);
  print_count(file, "halo_bytes", t->halo_bytes);
  fprintf(file, "  \"wait_seconds\": {\"mean\": %.6f, \"max\": %.6f},\n", t->mean_wait, t->longest_wait);
  print_count(file, "peak_rss_bytes", t->most_rss_bytes);
  print_count(file, "total_rss_bytes", t->rss_bytes);
  const double *seconds = s->history.seconds;
  fputs("  \"seconds\": {", file);
  for (task k = 0; k < TASKS; k++) fprintf(file, "\"%s\": %.6f, ", task_names[k], seconds[k]);
  fprintf(file, "\"total\": %.6f, ", seconds[TASK_SETUP] + seconds[TASK_STEPPING]);
  fprintf(file, "\"report\": %.6f}\n}\n", s->report_seconds);
}

status summary_write_start(const char *directory, const run_summary *s, error *err) {
  return output_replace(s->model->problem.ranks, directory, OUTPUT_RUN, print_start, s, err);
}

status summary_write(const char *directory, run_summary *s, error *err) {
  const comm *ranks = s->model->problem.ranks;
  s->totals = add_up(ranks, &s->solver);
  return output_replace(ranks, directory, OUTPUT_SUMMARY, print_summary, s, err);
}

status summary_add_report(const char *directory, run_summary *s, double seconds, error *err) {
  s->report_seconds = seconds;
  return output_replace(NULL, directory, OUTPUT_SUMMARY, print_summary, s, err);
}

bool summary_has_reached(const comm *ranks, const char *directory, const model_clock *clock) {
  const char *key = clock->is_auto ? "\"end_time_limit\":" : "\"end_time\":";
  char *text = NULL;
  const bool is_read =
      comm_rank(ranks) == 0 && text_load(path_in(directory, OUTPUT_SUMMARY).text, 1, &text, &(error){""}) == OK;
  const char *found = is_read ? strstr(text, key) : NULL;
  double end_time = found != NULL ? strtod(found + strlen(key), NULL) : NAN;
  comm_broadcast(ranks, 0, &end_time, sizeof end_time);
  free(text);
  return end_time >= clock->end_time;
}
