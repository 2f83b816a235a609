#include "observers/observers.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "folder/folder.h"
#include "observers/list.h"
#include "report/report.h"

#include <stdlib.h>

typedef struct member {
  const observer *kind;
  void *self;
  double *timer;
  int64_t due; /* The tick at which it observes next. */
} member;

struct observers {
  int count;
  member members[MAX_OBSERVERS];
  requests requests;
  double untimed; /* The timer of those that name none. */
};

static bool is_wanted(const observer *kind, const observer_setup *setup) {
  if (kind->is_wanted != NULL) return kind->is_wanted(setup);
  if (setup->keys == NULL) return false;
  /* One config serves forward and adjoint runs, so what only the first kind writes is no fault. */
  if (setup->is_adjoint) warn_with(&setup->model->warnings, node_error, setup->keys, "has no effect on an adjoint run");
  return !setup->is_adjoint;
}

static status add_member(observers *all, const observer *kind, const observer_setup *setup, double *timer, error *err) {
  member *m = &all->members[all->count];
  *m = (member){.kind = kind, .self = calloc(1, kind->state_bytes), .timer = timer};
  if (m->self != NULL) all->count++;
  TRY(comm_agree(setup->model->problem.ranks, m->self != NULL ? OK : fail_memory(err), err));
  TRY(kind->create(m->self, setup, err));
  all->requests.timer = timer;
  if (kind->request != NULL) kind->request(m->self, &all->requests);
  return OK;
}

status observers_create(observer_setup setup, run_history *history, observers **out, error *err) {
  observers *all = *out = calloc(1, sizeof *all);
  TRY(comm_agree(setup.model->problem.ranks, all != NULL ? OK : fail_memory(err), err));
  all->requests.model = setup.model;
  for (int i = 0; observer_list[i] != NULL; i++) {
    const observer *kind = observer_list[i];
    double *timer = kind->timer != NULL ? history_timer(history, kind->timer) : &all->untimed;
    setup.keys = kind->key != NULL ? node_find(node_find(setup.config, "output"), kind->key) : NULL;
    if (is_wanted(kind, &setup)) TRY(add_member(all, kind, &setup, timer, err));
  }
  return OK;
}

/* NULL if it is not wanted. */
static void *state_of(const observers *all, const observer *kind) {
  for (const member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind == kind) return m->self;
  }
  return NULL;
}

requests *observers_requests(observers *all) { return &all->requests; }

void observers_files(const observers *all, inventory *list) {
  for (int i = 0; observer_list[i] != NULL; i++) {
    const observer *kind = observer_list[i];
    const void *self = all != NULL ? state_of(all, kind) : NULL;
    if (kind->files != NULL && (all == NULL || self != NULL)) kind->files(self, list);
  }
}

double observers_bytes(const observers *all, double share_left) {
  double bytes = 0;
  for (const member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind->bytes != NULL) bytes += m->kind->bytes(m->self, share_left);
  }
  return bytes;
}

double observers_spill_bytes(const observers *all) {
  double bytes = 0;
  for (const member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind->spill_bytes != NULL) bytes += m->kind->spill_bytes(m->self);
  }
  return bytes;
}

/* One that is not wanted signs nothing, so a restart notices that it was switched on or off. */
void observers_join_checkpoint(observers *all, checkpoint_subject *of) {
  for (int i = 0; observer_list[i] != NULL; i++) {
    const observer *kind = observer_list[i];
    void *self = state_of(all, kind);
    if (self != NULL && kind->carry != NULL) kind->carry(self, of);
    if (kind->signed_as == NULL) continue;
    signature own = {0};
    if (self != NULL) kind->sign(self, &own);
    fingerprint_add(&of->fingerprint, of->model->problem.ranks, kind->signed_as, own);
  }
}

status observers_resume(observers *all, solver *s, const checkpoint_header *from, error *err) {
  for (member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind->resume != NULL) TRY(m->kind->resume(m->self, s, from, err));
  }
  return OK;
}

void observers_announce(const observers *all, void (*print)(void *context, const log_line *line), void *context) {
  for (const member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind->announce == NULL) continue;
    const log_line line = m->kind->announce(m->self);
    print(context, &line);
  }
}

void observers_summarize(const observers *all, json *summary) {
  for (int i = MAX_OBSERVERS - 1; i >= 0; i--) {
    const observer *kind = observer_list[i];
    if (kind != NULL && kind->summarize != NULL) kind->summarize(state_of(all, kind), summary);
  }
}

status observers_start(observers *all, int64_t tick, error *err) {
  for (member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind->start != NULL) TRY(m->kind->start(m->self, tick, err));
  }
  return OK;
}

int64_t observers_schedule(observers *all, tick_finder *find, const void *context) {
  int64_t first = INT64_MAX;
  for (member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind->observe == NULL) continue;
    m->due = find(context, m->kind->interval(m->self));
    first = min_int64(first, m->due);
  }
  return first;
}

status observers_observe(observers *all, solver *s, error *err) {
  const int64_t tick = solver_describe(s).tick;
  for (member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind->observe == NULL || m->due != tick) continue;
    const double before = clock_seconds();
    TRY(m->kind->observe(m->self, s, err));
    *m->timer += clock_seconds() - before;
  }
  return OK;
}

/* Calls that go on after a failure. Only the first failure has its message in `err`. */
typedef struct series_of_calls {
  status first;
  error *err;
  error later;
  double since;
} series_of_calls;

static error *begin_call(series_of_calls *calls) {
  calls->since = clock_seconds();
  return calls->first == OK ? calls->err : &calls->later;
}

static void end_call(series_of_calls *calls, const member *m, status st) {
  *m->timer += clock_seconds() - calls->since;
  if (calls->first == OK) calls->first = st;
}

status observers_poll(observers *all, error *err) {
  series_of_calls calls = {.err = err};
  for (member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind->poll != NULL) end_call(&calls, m, m->kind->poll(m->self, begin_call(&calls)));
  }
  return calls.first;
}

status observers_flush(observers *all, error *err) {
  series_of_calls calls = {.err = err};
  for (member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind->flush != NULL) end_call(&calls, m, m->kind->flush(m->self, begin_call(&calls)));
  }
  return calls.first;
}

status observers_finish(observers *all, run_end *end, error *err) {
  series_of_calls calls = {.err = err};
  for (int i = all->count - 1; i >= 0; i--) {
    const member *m = &all->members[i];
    if (m->kind->finish != NULL) end_call(&calls, m, m->kind->finish(m->self, end, begin_call(&calls)));
  }
  return calls.first;
}

void observers_destroy(observers *all) {
  if (all == NULL) return;
  for (member *m = all->members; m < all->members + all->count; m++) {
    if (m->kind->destroy != NULL) m->kind->destroy(m->self);
    free(m->self);
  }
  free(all);
}

static status draw_all(page_data *page, error *err) {
  for (int i = 0; observer_list[i] != NULL; i++) {
    if (observer_list[i]->draw != NULL) TRY(observer_list[i]->draw(page, err));
  }
  return OK;
}

status observers_write_report(const char *directory, error *err) {
  report_parts parts = {.add = draw_all};
  inventory_add(&parts.unlisted, OUTPUT_SUMMARY);
  observers_files(NULL, &parts.unlisted);
  return report_write(directory, &parts, err);
}
