/* Runs the coupled case on a back end, and compares it with the CPU's run. The bits must be the same without graphs,
 * and in a run that is resumed half way. It does so again with mixed orders and late starts.
 * Exits with 0 if they agree, 1 if not, 2 for a wrong command line, and 77 if the back end cannot run here. */
#include "coupled.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tensorgen/compare.h>

enum { ON_CPU, WITH_GRAPHS, WITHOUT_GRAPHS, RESUMED, RUNS };

static int number(const char *text) {
  char *end = NULL;
  const long value = strtol(text, &end, 10);
  return *end == '\0' && value > 0 && value < 1000000 ? (int)value : 0;
}

static status run_all(coupled runs[RUNS], coupled_size size, const char *backend, bool is_mixed, error *err) {
  status st = OK;
  for (int i = 0; i < RUNS && st == OK; i++) {
    st = coupled_create(&runs[i], size, backend, err);
    if (st == OK && is_mixed) st = coupled_mix(&runs[i], err);
    if (i == ON_CPU) runs[i].problem.backend = "simd";
    runs[i].problem.plain_launches = i == WITHOUT_GRAPHS;
    if (st == OK) st = coupled_enrich(&runs[i], err);
    if (st == OK) st = coupled_compensate(&runs[i], err);
    if (st == OK) st = coupled_weaken(&runs[i], err);
    if (st == OK && is_mixed) st = coupled_delay(&runs[i], err);
    if (st == OK) st = coupled_start(&runs[i], err);
  }
  if (st != OK) return st;
  const lts_clusters *clusters = solver_describe(runs[WITH_GRAPHS].solver).clusters;
  const int64_t cycle = clusters->period[clusters->count - 1];
  st = solver_advance(runs[WITH_GRAPHS].solver, divide_up(size.ticks / 2, cycle) * cycle, err);
  if (st == OK) st = coupled_resume(&runs[RESUMED], &runs[WITH_GRAPHS], err);
  for (int i = 0; i < RUNS && st == OK; i++) st = coupled_finish(&runs[i], err);
  return st;
}

static status compare(const coupled runs[RUNS], error *err) {
  const coupled *tested = &runs[WITH_GRAPHS];
  const solver_report r = solver_describe(tested->solver);
  const double difference = coupled_difference(tested, &runs[ON_CPU]);
  const bool same_plain = coupled_difference(&runs[WITHOUT_GRAPHS], tested) == 0;
  const bool same_resumed = coupled_difference(&runs[RESUMED], tested) == 0;
  printf("%s, order %d%s, %d cells, %d clusters, %" PRId64
         " ticks: differs from simd by %.1e; %s without graphs, %s if resumed\n",
         tested->problem.backend, tested->problem.order, tested->orders != NULL ? " and below, late starts" : "",
         tested->mesh.cell_count, r.clusters->count, r.tick, difference, same_plain ? "the same" : "NOT the same",
         same_resumed ? "the same" : "NOT the same");
  return difference <= COUPLED_TOLERANCE && same_plain && same_resumed ? OK
                                                                       : fail(err, FAILED, "the runs do not agree");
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
  status st = OK;
  for (int is_mixed = 0; is_mixed < 2 && st == OK; is_mixed++) {
    coupled runs[RUNS] = {0};
    st = run_all(runs, size, argv[1], is_mixed, &err);
    if (st == OK) st = compare(runs, &err);
    for (int i = 0; i < RUNS; i++) coupled_free(&runs[i]);
  }
  if (st != OK) fprintf(stderr, "%s\n", err.message);
  return (int)st;
}
