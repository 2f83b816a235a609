/* Runs the coupled case on a back end, with graphs and without, and compares both runs with the CPU's.
 * Exits with 0 if they agree, 1 if not, 2 for a wrong command line, and 77 if the back end cannot run here. */
#include "coupled.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tensorgen/compare.h>

enum { ON_CPU, WITH_GRAPHS, WITHOUT_GRAPHS, RUNS };

static int number(const char *text) {
  char *end = NULL;
  const long value = strtol(text, &end, 10);
  return *end == '\0' && value > 0 && value < 1000000 ? (int)value : 0;
}

static status compare(coupled runs[RUNS], coupled_size size, const char *backend, error *err) {
  for (int i = 0; i < RUNS; i++) {
    status st = coupled_create(&runs[i], size, i == ON_CPU ? "simd" : backend, err);
    runs[i].problem.plain_launches = i == WITHOUT_GRAPHS;
    if (st == OK) st = coupled_enrich(&runs[i], err);
    if (st == OK) st = coupled_start(&runs[i], err);
    if (st == OK) st = coupled_finish(&runs[i], err);
    if (st != OK) return st;
  }
  const solver_report r = solver_describe(runs[WITH_GRAPHS].solver);
  const double difference = coupled_difference(&runs[WITH_GRAPHS], &runs[ON_CPU]);
  const bool same = coupled_difference(&runs[WITHOUT_GRAPHS], &runs[WITH_GRAPHS]) == 0;
  printf("%s, order %d, %d cells, %d clusters, %" PRId64 " ticks: differs from simd by %.1e; %s without graphs\n",
         backend, size.order, runs[0].mesh.cell_count, r.clusters->count, r.tick, difference,
         same ? "the same" : "NOT the same");
  return difference <= COUPLED_TOLERANCE && same ? OK : fail(err, FAILED, "the runs do not agree");
}

int main(int argc, char **argv) {
  const coupled_size size =
      argc == 5 ? (coupled_size){number(argv[2]), number(argv[3]), number(argv[4])} : (coupled_size){0};
  if (size.order == 0 || size.bricks == 0 || size.ticks == 0) {
    fprintf(stderr, "usage: agree BACKEND ORDER BRICKS TICKS\n");
    return BAD_INPUT;
  }
  error err;
  if (solver_supports(size.order, PRECISION_DOUBLE, argv[1], &err) != OK) {
    fprintf(stderr, "%s\n", err.message);
    return TG_EXIT_SKIPPED;
  }
  coupled runs[RUNS] = {0};
  const status st = compare(runs, size, argv[1], &err);
  if (st != OK) fprintf(stderr, "%s\n", err.message);
  for (int i = 0; i < RUNS; i++) coupled_free(&runs[i]);
  return (int)st;
}
