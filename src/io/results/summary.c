#include "results/summary.h"

#include "base/alloc.h"
#include "config/keys.h"
#include "results/output.h"
#include "text/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Over all ranks. */
typedef struct totals {
  int64_t cell_updates, halo_bytes, most_rss_bytes, rss_bytes;
  double flops, mean_wait, longest_wait;
} totals;

static totals add_up(const comm *ranks, const solver_report *own) {
  const int64_t rss = alloc_peak_bytes();
  totals t;
  t.cell_updates = comm_reduce_integer(ranks, COMM_SUM, own->cell_updates);
  t.halo_bytes = comm_reduce_integer(ranks, COMM_SUM, own->halo_bytes);
  t.most_rss_bytes = comm_reduce_integer(ranks, COMM_MAX, rss);
  t.rss_bytes = comm_reduce_integer(ranks, COMM_SUM, rss);
  t.flops = comm_reduce_real(ranks, COMM_SUM, own->flops);
  t.mean_wait = comm_reduce_real(ranks, COMM_SUM, own->wait_seconds) / comm_size(ranks);
  t.longest_wait = comm_reduce_real(ranks, COMM_MAX, own->wait_seconds);
  return t;
}

/* Every string here is the program's own, so none needs escaping. */
static void print_text(FILE *file, const char *key, const char *value) {
  fprintf(file, "  \"%s\": \"%s\",\n", key, value);
}

static void print_count(FILE *file, const char *key, int64_t value) {
  fprintf(file, "  \"%s\": %" PRId64 ",\n", key, value);
}

static void print_number(FILE *file, const char *key, double value) { fprintf(file, "  \"%s\": %.17g,\n", key, value); }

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

static void print_summary(FILE *file, const run_summary *s, const totals *t) {
  const problem *p = &s->model->problem;
  fputs("{\n", file);
  print_count(file, "format_version", OUTPUT_FORMAT_VERSION);
  print_text(file, "version", s->version);
  print_count(file, "cells", s->model->whole.cells);
  print_count(file, "order", p->order);
  print_text(file, "precision", p->precision == PRECISION_SINGLE ? "single" : "double");
  print_text(file, "backend", s->solver.backend);
  print_text(file, "arch", s->solver.arch);
  print_count(file, "ranks", comm_size(p->ranks));
  print_count(file, "threads", s->solver.threads);
  print_clusters(file, s->solver.clusters);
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
  fprintf(file, "  \"seconds\": {\"setup\": %.6f, \"stepping\": %.6f, \"total\": %.6f}\n}\n", s->setup_seconds,
          s->stepping_seconds, s->total_seconds);
}

static status write_file(const char *directory, const run_summary *s, const totals *t, error *err) {
  char *path = path_join(directory, OUTPUT_SUMMARY), *draft = path_join(directory, "." OUTPUT_SUMMARY ".part");
  FILE *file = NULL;
  status st = path == NULL || draft == NULL ? fail_memory(err) : OK;
  if (st == OK) st = output_file_open(draft, "w", &file, err);
  if (st == OK) {
    print_summary(file, s, t);
    st = output_file_close(file, path, err);
    if (st == OK && rename(draft, path) != 0) st = fail_at(err, FAILED, path, 0, "cannot write: %s", strerror(errno));
    if (st != OK) remove(draft);
  }
  free(path);
  free(draft);
  return st;
}

status summary_write(const char *directory, const run_summary *s, error *err) {
  const comm *ranks = s->model->problem.ranks;
  const totals t = add_up(ranks, &s->solver);
  return comm_agree(ranks, comm_rank(ranks) == 0 ? write_file(directory, s, &t, err) : OK, err);
}
