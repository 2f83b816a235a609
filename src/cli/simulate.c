#include "simulate.h"

#include "describe.h"
#include "progress.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "io/output.h"
#include "io/seismograms.h"
#include "io/summary.h"

#include <unistd.h>

/* Wall seconds: the least between looks at the clock, and between writes that a killed run would leave behind. */
static const double SHORTEST_STRIDE = 0.1, FLUSH_GAP = 30;

static status step_to_end(solver *s, seismograms *records, double end_time, error *err) {
  progress line = progress_start(stderr, isatty(STDERR_FILENO), end_time);
  const double start = clock_seconds();
  double flushed = start;
  status st = OK;
  solver_report now = solver_describe(s);
  for (int64_t stride = now.batch_ticks; st == OK && now.tick < now.end_tick;) {
    const double before = clock_seconds();
    st = solver_advance(s, stride, err);
    now = solver_describe(s);
    const double after = clock_seconds();
    if (after - before < SHORTEST_STRIDE) stride *= 2;
    if (now.tick < now.end_tick) progress_update(&line, (double)now.tick / (double)now.end_tick, after - start);
    if (st == OK && after - flushed > FLUSH_GAP) {
      st = seismograms_flush(records, err);
      flushed = clock_seconds();
    }
  }
  progress_end(&line);
  /* What was recorded before a failure helps to find its cause, but the failure is what to report. */
  error later;
  const status written = seismograms_flush(records, st == OK ? err : &later);
  return st == OK ? written : st;
}

static status step_and_summarise(const run_plan *plan, solver *s, seismograms *records, error *err) {
  const problem *p = &plan->model->problem;
  const double start = clock_seconds();
  status st = step_to_end(s, records, p->end_time, err);
  if (st != OK) return st;
  const double end = clock_seconds();
  const run_summary summary = {.version = SEISSOLC_VERSION,
                               .problem = p,
                               .solver = solver_describe(s),
                               .ranks = plan->ranks->size,
                               .peak_rss_bytes = alloc_peak_bytes(),
                               .setup_seconds = start - plan->started,
                               .stepping_seconds = end - start,
                               .total_seconds = end - plan->started};
  st = summary_write(plan->directory, &summary, err);
  if (st != OK) return st;
  fprintf(stderr, "done       in %s; the results are in %s\n", progress_duration(summary.total_seconds).text,
          plan->directory);
  return OK;
}

static void announce(const model *m, const solver *s, const output *folder) {
  const solver_report report = solver_describe(s);
  describe_warnings(&m->warnings);
  describe_model(stderr, m, report.clusters);
  describe_solver(stderr, &report);
  if (output_previous(folder) != NULL)
    fprintf(stderr, "earlier    results were moved to %s\n", output_previous(folder));
}

status simulate(const run_plan *plan, error *err) {
  const model *m = plan->model;
  seismograms *records = NULL;
  solver *s = NULL;
  output *folder = NULL;
  status st = seismograms_create(&m->problem, &m->stations, plan->directory, &records, err);
  if (st == OK) st = solver_create(&m->problem, seismograms_sink(records), &s, err);
  if (st == OK) st = output_open(plan->directory, &folder, err);
  if (st == OK) announce(m, s, folder);
  if (st == OK) st = seismograms_start(records, err);
  if (st == OK) st = step_and_summarise(plan, s, records, err);
  output_close(folder);
  solver_destroy(s);
  seismograms_destroy(records);
  return st;
}
