#include "simulate.h"

#include "describe.h"
#include "progress.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "results/output.h"
#include "results/seismograms.h"
#include "results/summary.h"

#include <unistd.h>

/* Wall seconds: the least between looks at the clock, and between writes that a killed run would leave behind. */
static const double SHORTEST_STRIDE = 0.1, FLUSH_GAP = 30;

/* A GPU idles at the end of each stride, and overlaps with the host only within one. */
enum { FEWEST_BATCHES = 8 };

/* What to do after a stride. Rank 0's clock decides for all, since all must make the same calls. */
typedef struct pace {
  bool lengthen, flush;
} pace;

static status step_to_end(const problem *p, solver *s, seismograms *records, error *err) {
  progress line = progress_start(stderr, isatty(STDERR_FILENO), p->end_time);
  const double start = clock_seconds();
  double flushed = start;
  status st = OK;
  solver_report now = solver_describe(s);
  for (int64_t stride = now.batch_ticks; st == OK && now.tick < now.end_tick;) {
    const double before = clock_seconds();
    st = solver_advance(s, stride, err);
    now = solver_describe(s);
    const double after = clock_seconds();
    const bool starves = now.batch_ticks > 1 && stride < (int64_t)FEWEST_BATCHES * now.batch_ticks;
    pace next = {.lengthen = starves || after - before<SHORTEST_STRIDE, .flush = after - flushed> FLUSH_GAP};
    comm_broadcast(p->ranks, 0, &next, sizeof next);
    if (next.lengthen) stride *= 2;
    if (comm_rank(p->ranks) == 0 && now.tick < now.end_tick)
      progress_update(&line, (double)now.tick / (double)now.end_tick, after - start);
    if (st == OK && next.flush) {
      st = comm_agree(p->ranks, seismograms_flush(records, err), err);
      flushed = clock_seconds();
    }
  }
  progress_end(&line);
  /* What was recorded before a failure helps to find its cause, but the failure is what to report. */
  error later;
  const status written = seismograms_flush(records, st == OK ? err : &later);
  return st == OK ? comm_agree(p->ranks, written, err) : st;
}

static status step_and_summarise(const run_plan *plan, solver *s, seismograms *records, error *err) {
  const problem *p = &plan->model->problem;
  const double start = clock_seconds();
  status st = step_to_end(p, s, records, err);
  if (st != OK) return st;
  const double end = clock_seconds();
  const run_summary summary = {.version = SEISSOLC_VERSION,
                               .model = plan->model,
                               .solver = solver_describe(s),
                               .setup_seconds = start - plan->started,
                               .stepping_seconds = end - start,
                               .total_seconds = end - plan->started};
  st = summary_write(plan->directory, &summary, err);
  if (st != OK || comm_rank(p->ranks) != 0) return st;
  fprintf(stderr, "done       in %s; the results are in %s\n", progress_duration(summary.total_seconds).text,
          plan->directory);
  return OK;
}

static void announce(const model *m, const solver *s, const output *folder) {
  solver_report report = solver_describe(s);
  report.bytes = comm_reduce_integer(m->problem.ranks, COMM_SUM, report.bytes);
  if (comm_rank(m->problem.ranks) != 0) return;
  describe_warnings(&m->warnings);
  describe_model(stderr, m);
  describe_solver(stderr, &report);
  if (output_previous(folder) != NULL)
    fprintf(stderr, "earlier    results were moved to %s\n", output_previous(folder));
}

status simulate(const run_plan *plan, error *err) {
  const model *m = plan->model;
  const comm *ranks = m->problem.ranks;
  seismograms *records = NULL;
  solver *s = NULL;
  output *folder = NULL;
  status st =
      comm_agree(ranks, seismograms_create(&m->problem, &m->points.stations, plan->directory, &records, err), err);
  if (st == OK) st = solver_create(&m->problem, seismograms_sink(records), &s, err);
  if (st == OK) st = solver_verify(s, err);
  if (st == OK) st = comm_agree(ranks, comm_rank(ranks) == 0 ? output_open(plan->directory, &folder, err) : OK, err);
  if (st == OK) announce(m, s, folder);
  if (st == OK) st = seismograms_start(records, err);
  if (st == OK) st = step_and_summarise(plan, s, records, err);
  output_close(folder);
  solver_destroy(s);
  seismograms_destroy(records);
  return st;
}
