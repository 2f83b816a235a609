/* An adjoint run: forwards, then the misfit, then backwards to its gradient. */
#include "run/parts.h"

#include "inverse/gradient_file.h"
#include "inverse/misfit.h"

#include <inttypes.h>
#include <math.h>

typedef struct inversion {
  misfit *comparison;
  gradient_options options;
  adjoint *solver;
  bool has_turned; /* It has gone forwards, and has the next two. */
  double misfit;
  const double *seeds;
  adjoint_report report; /* At the end. */
} inversion;

static void files(inventory *list) {
  inventory_add(list, GRADIENT_FILE);
  inventory_add(list, GRADIENT_XDMF);
  inventory_add(list, MISFIT_FILE);
  inventory_add(list, TRAVEL_TIME_FILE);
}

static status check_config(const node *config, error *err) {
  const node *chosen = node_find(config, "precision");
  const node *initial = node_find(config, "initial");
  if (chosen->choice != PRECISION_DOUBLE)
    return refuse(err, chosen, "an adjoint run needs double precision; add --set precision=double");
  const node *end = node_find(config, "end_time");
  if (end->choice == CHOICE_AUTO)
    return refuse(err, end,
                  "a misfit needs records of one length for every model; give the time in s, such as the end_time in a "
                  "forward run's summary.json");
  if (initial != NULL) return refuse(err, initial, "an adjoint run starts from rest; add --set initial=null");
  for (const term_reader *const *reader = term_readers; *reader != NULL; reader++) {
    const node *given = node_find(config, (*reader)->key);
    if (given != NULL && (*reader)->term->forbids_adjoint)
      return refuse(err, given, "an adjoint run cannot have %s; add --set %s=null", given->key, given->key);
  }
  const node *events = node_find(node_find(config, "adjoint"), "events");
  if (events != NULL) {
    return refuse(err, events,
                  "is for a file of sources with 'event: each'; for one event, give its keys right under 'adjoint'");
  }
  const node *sources = node_find(config, "sources");
  return sources->count > 0 ? OK : refuse(err, sources, "an adjoint run needs one; its moment tensor may be 0");
}

/* One config serves forward and adjoint runs, so what only the first kind writes is no fault. */
static void warn_of_checkpoints(const node *config, warnings *list) {
  static const char *const names[] = {"interval", "wall_interval"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    const node *given = node_find(node_find(config, "checkpoint"), names[i]);
    if (given != NULL) warn_with(list, node_error, given, "has no effect on an adjoint run");
  }
}

static status check_kernels(const simulation *s, error *err) {
  if (adjoint_supports(&s->model.problem, err) == OK) return OK;
  return refuse(err, node_find(s->config, "order"), "%s", err->message);
}

static status take_sample(void *comparison, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                          error *err) {
  (void)err;
  misfit_take(comparison, receiver, sample, values);
  return OK;
}

static status prepare(simulation *s, error *err) {
  inversion *r = s->own;
  const misfit_data data = {s->options.data, s->options.data_are_sources};
  TRY(comm_agree(s->ranks, check_kernels(s, err), err));
  TRY(misfit_create(s->config, data, &s->model, &r->comparison, err));
  TRY(gradient_file_options(s->config, &s->model, &r->options, err));
  warn_of_checkpoints(s->config, &s->model.warnings);
  request_samples(observers_requests(s->observers), false, (sample_sink){take_sample, r->comparison});
  misfit_describe(r->comparison, s->plan.data, sizeof s->plan.data);
  s->plan.disk_bytes += gradient_file_bytes(&s->model, &r->options);
  return OK;
}

/* The plan for the memory budget needs the solver, so a check for other ranks has none. */
static status plan(simulation *s, error *err) {
  inversion *r = s->own;
  if (s->options.planned_parts > 0) return OK;
  const node *keys = node_find(s->config, "adjoint");
  const node *memory = node_find(keys, "memory_gb");
  const double budget = memory->choice == CHOICE_AUTO ? 0 : 1e9 * memory->number;
  const status st = adjoint_create(&s->model.problem, budget, &r->solver, err);
  if (st != OK) return st == BAD_INPUT ? refuse(err, keys, "%s", err->message) : st;
  const adjoint_report report = adjoint_describe(r->solver);
  snprintf(s->plan.reversal, sizeof s->plan.reversal,
           "%" PRId64 " segment(s) and %" PRId64
           " saved state(s) in %.3g of %.3g GB a rank; it runs forwards %.2f times, and backwards once",
           report.plan.segments, report.plan.states, 1e-9 * report.plan.bytes, 1e-9 * report.budget,
           report.plan.forward_runs);
  return OK;
}

static status create_solver(simulation *s, error *err) {
  const inversion *r = s->own;
  s->solver = adjoint_describe(r->solver).solver;
  return solver_verify(s->solver, err);
}

static status advance(simulation *s, int64_t votes[VOTES], error *err) {
  (void)votes;
  const inversion *r = s->own;
  TRY(r->has_turned ? gradient_backward(r->solver, r->seeds, err) : adjoint_forward(r->solver, err));
  s->share_done = adjoint_describe(r->solver).done;
  return OK;
}

static status turn_back(simulation *s, error *err) {
  inversion *r = s->own;
  r->has_turned = true;
  TRY(observers_flush(s->observers, err));
  TRY(misfit_evaluate(r->comparison, &r->misfit, &r->seeds, err));
  char doubts[512];
  misfit_describe_doubts(r->comparison, doubts, sizeof doubts);
  if (doubts[0] != '\0') run_warn(s, "%s", doubts);
  return misfit_write(r->comparison, folder_path(s->folder), err);
}

static status react(simulation *s, const int64_t votes[VOTES], error *err) {
  const inversion *r = s->own;
  const adjoint_report now = adjoint_describe(r->solver);
  if (now.forward_done && !r->has_turned) TRY(turn_back(s, err));
  if (!now.backward_done && votes[VOTE_REQUEST] == REQUEST_STOP) s->outcome.stopped_by = REQUEST_STOP;
  s->is_over = now.backward_done || s->outcome.stopped_by != REQUEST_NONE;
  return OK;
}

static status finish(simulation *s, run_summary *summary, error *err) {
  inversion *r = s->own;
  if (s->outcome.stopped_by != REQUEST_NONE) return observers_finish(s->observers, &(run_end){0}, err);
  TRY(gradient_file_write(&s->model, r->solver, &r->options, r->misfit, folder_path(s->folder), err));
  TRY(observers_finish(s->observers, &(run_end){.is_complete = true}, err));
  run_count_stepping(s);
  r->report = adjoint_describe(r->solver);
  summary->adjoint = &r->report;
  summary->misfit = r->misfit;
  if (!isnan(r->misfit)) run_log(s, "misfit", "%.10g", r->misfit);
  return OK;
}

static void destroy(simulation *s) {
  inversion *r = s->own;
  adjoint_destroy(r->solver);
  misfit_destroy(r->comparison);
}

const run_kind adjoint_run = {
    .state_bytes = sizeof(inversion),
    .is_adjoint = true,
    .memory_remedy = "lower adjoint.memory_gb, or use fewer cells, a lower order or more ranks",
    .files = files,
    .check_config = check_config,
    .prepare = prepare,
    .plan = plan,
    .create_solver = create_solver,
    .advance = advance,
    .react = react,
    .finish = finish,
    .destroy = destroy,
};
