#include "io/summary.h"

#include "io/output.h"
#include "io/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

static void print_summary(FILE *file, const run_summary *s) {
  fputs("{\n", file);
  print_count(file, "format_version", OUTPUT_FORMAT_VERSION);
  print_text(file, "version", s->version);
  print_count(file, "cells", s->problem->mesh->cell_count);
  print_count(file, "order", s->problem->order);
  print_text(file, "precision", s->problem->precision == PRECISION_SINGLE ? "single" : "double");
  print_text(file, "backend", s->solver.backend);
  print_text(file, "arch", s->solver.arch);
  print_count(file, "ranks", s->ranks);
  print_count(file, "threads", s->solver.threads);
  print_clusters(file, s->solver.clusters);
  print_count(file, "cell_updates", s->solver.cell_updates);
  print_number(file, "flops", s->solver.flops);
  print_count(file, "peak_rss_bytes", s->peak_rss_bytes);
  fprintf(file, "  \"seconds\": {\"setup\": %.6f, \"stepping\": %.6f, \"total\": %.6f}\n}\n", s->setup_seconds,
          s->stepping_seconds, s->total_seconds);
}

status summary_write(const char *directory, const run_summary *s, error *err) {
  char *path = path_join(directory, OUTPUT_SUMMARY), *draft = path_join(directory, "." OUTPUT_SUMMARY ".part");
  FILE *file = NULL;
  status st = path == NULL || draft == NULL ? fail_memory(err) : OK;
  if (st == OK) st = output_file_open(draft, "w", &file, err);
  if (st == OK) {
    print_summary(file, s);
    st = output_file_close(file, path, err);
    if (st == OK && rename(draft, path) != 0) st = fail_at(err, FAILED, path, 0, "cannot write: %s", strerror(errno));
    if (st != OK) remove(draft);
  }
  free(path);
  free(draft);
  return st;
}
