/* Sets an adjoint run up, and takes it forwards and backwards as its plan says. */
#include "solver/adjoint.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "solver/adjoint/backwards.h"
#include "solver/adjoint/saved_states.h"
#include "solver/stepping/forwards.h"

#include <stdlib.h>

struct adjoint {
  problem problem;
  solver *solver;
  tape tape;
  saved_states saved;
  adjoint_report report;
  int64_t goal;      /* The first tick of the segment that is to be reversed next. That of tick 0 alone is negative. */
  int64_t next_stop; /* The tick at which the way there may next save a state. */
  bool has_tape;     /* Of that segment. */
  double work;       /* So far, in ticks forwards. */
};

/* A tick backwards over one forwards, for the progress line only. */
static const double reverse_work = 2;

/* Of what the solver leaves free. The rest is for messages and staging. */
static const double tape_share_of_card = 0.75;

status adjoint_supports(const problem *p, error *err) {
  backend b;
  element_sets sets;
  TRY(backend_choose(p->backend, p->order, PRECISION_DOUBLE, &b, err));
  TRY(faces_find_kernels(p, &b, true, &sets, err));
  return sets_find_kernels(p, &b, true, &sets, err);
}

/* Gives each pool that the reverse kernels have the adjoint of a second one, with as many records. */
static status add_adjoint_pools(domain *d, error *err) {
  for (const array *a = d->store.first; a != NULL; a = a->next) {
    const tg_argument *bar = set_adjoint_argument(a->set, a->shape->name);
    if (a->shape->storage == TG_POOL && bar != NULL)
      TRY(store_add_records_of(&d->store, a->set, bar->name, a->count, NULL, err));
  }
  return OK;
}

/* What a term's stream keeps of all that it takes backwards. */
static double bytes_kept_by(const active_term *t) {
  const term_stream *s = t->term->stream;
  return s != NULL && s->adjoint_bytes != NULL ? s->adjoint_bytes(t) : 0;
}

static double stream_bytes_kept(const domain *d) {
  double bytes = 0;
  FOR_EACH_TERM(t, d) bytes += bytes_kept_by(t);
  return bytes;
}

/* For a message: the first term that keeps anything, on any rank. */
static const char *keeping_term(const domain *d) {
  FOR_EACH_TERM(t, d) {
    if (t->term->stream != NULL && t->term->stream->adjoint_bytes != NULL) return t->term->name;
  }
  return "terms";
}

/* Of what is left, for a plan with no budget. Other programs use the machine too, but not a rank's own limit. */
static const double share_of_machine = 0.5, share_of_limit = 0.75;

/* Collective. The bytes that every rank has for the plan, by its machine and its own limits, and the usual budget. A
 * stream's entries may lie on few ranks, so the others on a machine are taken to need as much for theirs only until all
 * are counted. */
static status find_memory_left(const solver *s, double *left, double *usual, error *err) {
  const double sharing = comm_node_size(s->ranks);
  const double own = stream_bytes_kept(&s->domain);
  const double for_streams =
      fmin(sharing * comm_reduce_real(s->ranks, COMM_MAX, own), comm_reduce_real(s->ranks, COMM_SUM, own));
  const double spare = (double)alloc_machine_bytes() - sharing * (double)store_bytes(&s->domain.store);
  const double of_machine = fmax(0, spare - for_streams) / sharing;
  const double of_limit = fmax(0, alloc_process_room() - own);
  *left = comm_reduce_real(s->ranks, COMM_MIN, fmin(of_machine, of_limit));
  *usual = comm_reduce_real(s->ranks, COMM_MIN, fmin(share_of_machine * of_machine, share_of_limit * of_limit));
  status st = OK;
  if (spare > 0 && for_streams > spare) {
    const char *name = keeping_term(&s->domain);
    st = fail(err, BAD_INPUT,
              "the gradients of this many %s over this many steps need %.3g GB, and the machine has %.3g left; "
              "use fewer %s",
              name, for_streams / 1e9, spare / 1e9, name);
  }
  return comm_agree(s->ranks, st, err);
}

/* Collective. The saved states may be on the host, but the tape is where the kernels run. */
static status find_sizes(const solver *s, reversal_sizes *sizes, error *err) {
  const domain *d = &s->domain;
  double room = 0;
  const status st = comm_agree(s->ranks, d->backend.device->room(d->store.device, &room, err), err);
  const double spare = comm_reduce_real(s->ranks, COMM_MIN, room - (double)store_bytes(&d->store));
  *sizes = (reversal_sizes){.state = comm_reduce_real(s->ranks, COMM_MAX, (double)saved_states_bytes(s)),
                            .longest_tape = d->backend.device->is_host ? INFINITY : tape_share_of_card * spare};
  tape_find_sizes(d, sizes);
  sizes->last_tick = comm_reduce_real(s->ranks, COMM_MAX, sizes->last_tick);
  comm_reduce_reals(s->ranks, COMM_MAX, sizes->tape, d->clusters.count);
  return st;
}

/* Collective. All ranks follow one plan, so that they exchange at the same ticks. */
static status choose_plan(adjoint *a, double budget, error *err) {
  const solver *s = a->solver;
  const domain *d = &s->domain;
  reversal_sizes sizes;
  double most = 0, usual = 0;
  TRY(find_sizes(s, &sizes, err));
  TRY(find_memory_left(s, &most, &usual, err));
  a->report.budget = budget > 0 ? budget : usual;
  const reversal_plan *plan = &a->report.plan;
  a->report.plan = reversal_choose(&d->clusters, d->end_tick, &sizes, a->report.budget);
  if (plan->bytes > a->report.budget)
    return fail(err, BAD_INPUT,
                "the forward run needs at least %.3g GB of memory on each rank, and the budget is %.3g; raise "
                "adjoint.memory_gb, or use more ranks",
                plan->bytes / 1e9, a->report.budget / 1e9);
  if (plan->bytes > most)
    return fail(err, BAD_INPUT,
                "the plan takes %.3g GB of the memory budget on each rank, and a rank has %.3g left; lower "
                "adjoint.memory_gb",
                plan->bytes / 1e9, most / 1e9);
  return OK;
}

static status add_parts(adjoint *a, error *err) {
  domain *d = &a->solver->domain;
  FOR_EACH_TERM(t, d) {
    const term_stream *s = t->term->stream;
    if (s != NULL && s->prepare_adjoint != NULL) TRY(s->prepare_adjoint(t, err));
  }
  return tape_create(d, a->report.plan.segment_ticks, &a->tape, err);
}

static status create_solver(const problem *p, adjoint *a, error *err) {
  a->problem = *p;
  a->problem.sampler_count = 0;
  for (const term *const *t = p->physics->terms; *t != NULL; t++) {
    if ((*t)->forbids_adjoint && problem_term_data(p, *t) != NULL)
      return fail(err, BAD_INPUT, "an adjoint run cannot have %s", (*t)->name);
    if ((*t)->is_forward_only) problem_use_term(&a->problem, *t, NULL);
  }
  a->report.solver = a->solver = alloc_array(1, sizeof *a->solver);
  if (a->solver == NULL) return fail_memory(err);
  TRY(solver_create_local(&a->problem, true, a->solver, err));
  return add_adjoint_pools(&a->solver->domain, err);
}

static status set_up(const problem *p, double budget, adjoint *a, error *err) {
  TRY(comm_agree(p->ranks, a != NULL ? create_solver(p, a, err) : fail_memory(err), err));
  TRY(choose_plan(a, budget, err));
  TRY(comm_agree(p->ranks, add_parts(a, err), err));
  TRY(solver_connect(a->solver, err));
  TRY(saved_states_create(a->solver, a->report.plan.states, &a->saved, err));
  a->solver->launcher.tape = &a->tape;
  a->report.states_on_gpu = a->saved.capacity - a->saved.on_host;
  a->goal = (a->report.plan.segments - 1) * a->report.plan.segment_ticks;
  return OK;
}

status adjoint_create(const problem *p, double budget, adjoint **out, error *err) {
  *out = alloc_array(1, sizeof **out);
  const status st = set_up(p, budget, *out, err);
  if (st != OK) {
    adjoint_destroy(*out);
    *out = NULL;
  }
  return st;
}

adjoint_report adjoint_describe(const adjoint *a) {
  adjoint_report r = a->report;
  r.done = r.backward_done
               ? 1
               : fmin(1, a->work / (double)a->solver->domain.end_tick / (r.plan.forward_runs + reverse_work));
  return r;
}

/* Saves the state if the plan wants it, and finds the next such tick. */
static status stop_on_the_way(adjoint *a, error *err) {
  const reversal_plan *plan = &a->report.plan;
  saved_states *saved = &a->saved;
  if (saved_states_last_tick(saved) != a->solver->tick) TRY(saved_states_push(saved, a->solver, err));
  const int64_t spans = (a->goal - a->solver->tick) / plan->span_ticks + 1;
  const int64_t states = reversal_free_states(plan) - saved->count + 1;
  if (spans > 1) a->next_stop += reversal_stride(spans, states) * plan->span_ticks;
  return OK;
}

/* Runs at most a span towards the goal. */
static status approach_goal(adjoint *a, error *err) {
  solver *s = a->solver;
  if (s->tick == a->next_stop) TRY(stop_on_the_way(a, err));
  return solver_advance(s, min_int64(a->report.plan.span_ticks, a->goal - s->tick), err);
}

/* A saved state has had its correction, so the goal's first tick is on the tape of the segment before. */
static status record_goal(adjoint *a, error *err) {
  solver *s = a->solver;
  status st = OK;
  if (a->goal >= 0) {
    TRY(solver_advance(s, 1, err));
    s->records = true;
    st = solver_advance(s, a->report.plan.segment_ticks - 1, err);
    s->records = false;
  }
  a->has_tape = true;
  if (st != OK || s->tick == s->domain.end_tick) return st;
  return comm_agree(s->ranks, forwards_submit(&s->launcher, KERNEL_RECORD_LAST, s->tick, 1, err), err);
}

/* Adds the time that it takes to `seconds`. */
static status run_forwards(adjoint *a, double *seconds, error *err) {
  const double start = clock_seconds();
  const int64_t before = a->solver->tick;
  const status st = before < a->goal ? approach_goal(a, err) : record_goal(a, err);
  a->work += (double)(a->solver->tick - before);
  *seconds += clock_seconds() - start;
  return st;
}

status adjoint_forward(adjoint *a, error *err) {
  if (a->report.forward_done) return OK;
  const status st = run_forwards(a, &a->report.forward_seconds, err);
  a->solver->launcher.repeats = a->report.forward_done = a->has_tape;
  return st;
}

/* Through the segment that has just been recorded. No step begins at the run's last tick. */
static status reverse_goal(adjoint *a, error *err) {
  solver *s = a->solver;
  const int64_t first = max_int64(a->goal + 1, 0);
  const int64_t end = min_int64(s->tick + 1, s->domain.end_tick);
  status st = OK;
  exchange_seek(&s->exchange, end, true);
  for (int64_t tick = end; tick > first && st == OK;) {
    const int ticks = launcher_batch_length(&s->launcher, tick, tick - first);
    tick -= ticks;
    st = backwards_submit(&s->launcher, tick, ticks, err);
  }
  if (st == OK) st = launcher_finish(&s->launcher, err);
  a->work += reverse_work * (double)(end - first);
  a->has_tape = false;
  return exchange_settle(&s->exchange, st, first, err);
}

status adjoint_backward(adjoint *a, error *err) {
  adjoint_report *r = &a->report;
  if (!r->forward_done) return fail(err, FAILED, "the forward run must end before the backward one begins");
  if (r->backward_done) return OK;
  if (!a->has_tape) return run_forwards(a, &r->repeating_seconds, err);
  const double start = clock_seconds();
  status st = reverse_goal(a, err);
  const double reversed = clock_seconds();
  r->backward_done = a->goal < 0;
  a->goal -= r->plan.segment_ticks;
  if (st == OK && !r->backward_done) st = saved_states_go_back(&a->saved, a->goal, a->solver, err);
  a->next_stop = a->solver->tick;
  if (r->backward_done) a->solver->tick = a->solver->domain.end_tick; /* It then describes one whole run. */
  r->reverse_seconds += reversed - start;
  r->repeating_seconds += clock_seconds() - reversed;
  return st;
}

void adjoint_destroy(adjoint *a) {
  if (a == NULL) return;
  saved_states_free(&a->saved);
  solver_destroy(a->solver);
  free(a);
}
