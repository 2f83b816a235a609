/* Snapshots of the faults, and of the sea surface. Each of the two is a series, named after its key. Their values are
 * known only at sync ticks. Without an interval, the one snapshot is that of the run's end. */
#include "base/alloc.h"
#include "observers/face_values.h"
#include "observers/series.h"
#include "text/text.h"

#include <stdlib.h>

#define FAULTS "faults"
#define SEA_SURFACE "sea_surface"

typedef struct face_snapshots {
  series series;
  const model *model;
  const face_values *values;
  double interval; /* It may be infinite. */
  int64_t count;   /* Of the snapshots so far. */
} face_snapshots;

static bool is_wanted(const observer_setup *setup, bool has_faces, const char *what) {
  const node *interval = node_find(setup->keys, "interval");
  if (!has_faces && interval != NULL && !model_is_stand_in(setup->model))
    warn_with(&setup->model->warnings, node_error, interval, "has no effect, since the run has no %s", what);
  return has_faces && node_find(setup->keys, "enabled")->choice;
}

static bool wants_faults(const observer_setup *setup) {
  return is_wanted(setup, setup->model->faults.count > 0, "faults");
}

static bool wants_sea(const observer_setup *setup) {
  return is_wanted(setup, setup->model->faults.sea != NULL, "sea surface");
}

static status create(face_snapshots *f, const observer_setup *setup, const face_values *values, error *err) {
  const node *interval = node_find(setup->keys, "interval");
  f->model = setup->model;
  f->values = values;
  f->interval = interval != NULL ? interval->number : INFINITY;
  f->series.variables = values->variables;
  f->series.variable_count = values->count;
  if (interval != NULL) {
    TRY(series_check_interval(interval, setup->model, err));
    observer_check_sync_interval(setup->model, interval);
  }
  return series_create(&f->series, setup, 3, err);
}

static status create_faults(void *self, const observer_setup *setup, error *err) {
  face_snapshots *f = self;
  TRY(create(f, setup, &fault_face_values, err));
  return select_faults(f->model, &f->series.submesh.selection, err);
}

static status create_sea(void *self, const observer_setup *setup, error *err) {
  face_snapshots *f = self;
  TRY(create(f, setup, &sea_face_values, err));
  return select_sea_surface(f->model, &f->series.submesh.selection, err);
}

static void fault_files(const void *self, inventory *list) {
  (void)self;
  series_files(FAULTS, list);
}

static void sea_files(const void *self, inventory *list) {
  (void)self;
  series_files(SEA_SURFACE, list);
}

static double bytes(const void *self, double share_left) {
  const face_snapshots *f = self;
  const double gap = fmax(f->interval, lts_sync_step(&f->model->clusters));
  return series_bytes(&f->series, isinf(gap) ? 1 : 2 + share_left * f->model->clock.end_time / gap);
}

static const fingerprint_part of_face_snapshots = {"of_face_snapshots", "another output.faults or output.sea_surface",
                                                   false};

/* A restart keeps no snapshot of a series without an interval. */
static void sign(const void *self, signature *into) {
  const face_snapshots *f = self;
  if (isinf(f->interval) || comm_rank(f->model->problem.ranks) != 0) return;
  signer common = signer_of(into, SIGNER_COMMON);
  sign_text(&common, f->series.name);
  sign_word(&common, f->series.submesh.subdivision.point_count);
  sign_size(&common, f->interval);
}

static void carry(void *self, checkpoint_subject *of) {
  face_snapshots *f = self;
  char name[sizeof of->numbers->name] = "";
  text_append(name, sizeof name, "%s_snapshots", f->series.name);
  checkpoint_carry_integer(of, name, &f->count);
}

static status resume(void *self, solver *s, const checkpoint_header *from, error *err) {
  (void)s;
  (void)from;
  face_snapshots *f = self;
  return series_resume(&f->series, f->count, err);
}

static status start(void *self, int64_t tick, error *err) {
  (void)tick;
  return series_start(&((face_snapshots *)self)->series, err);
}

static double interval(const void *self) { return ((const face_snapshots *)self)->interval; }

static status add_snapshot(face_snapshots *f, solver *s, error *err) {
  const model *m = f->model;
  const submesh *g = &f->series.submesh;
  float *columns = alloc_array(f->values->count * g->selection.count * g->subdivision.point_count, sizeof *columns);
  status st = comm_agree(m->problem.ranks, columns != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = f->values->read(m, g, s, columns, err);
  if (st == OK) st = series_add(&f->series, clock_time(&m->clock, observer_elapsed(s)), columns, err);
  free(columns);
  f->count++;
  return st;
}

static status observe(void *self, solver *s, error *err) {
  face_snapshots *f = self;
  return isfinite(f->interval) ? add_snapshot(f, s, err) : OK;
}

static status poll(void *self, error *err) { return series_poll(&((face_snapshots *)self)->series, err); }
static status flush(void *self, error *err) { return series_flush(&((face_snapshots *)self)->series, err); }

/* A run that stops early shows how far it has come. */
static status finish(void *self, run_end *end, error *err) {
  face_snapshots *f = self;
  if (isfinite(f->interval)) return OK;
  TRY(add_snapshot(f, end->solver, err));
  return series_flush(&f->series, err);
}

static status draw_faults(page_data *page, error *err) { return data_add_faults(page, FAULTS, err); }
static status draw_sea(page_data *page, error *err) { return data_add_sea(page, SEA_SURFACE, err); }

static void destroy(void *self) { series_free(&((face_snapshots *)self)->series); }

#define FACE_CALLS                                                                                                     \
  .timer = "snapshots", .state_bytes = sizeof(face_snapshots), .bytes = bytes, .signed_as = &of_face_snapshots,        \
  .sign = sign, .carry = carry, .resume = resume, .start = start, .interval = interval, .observe = observe,            \
  .poll = poll, .flush = flush, .finish = finish, .destroy = destroy

const observer fault_snapshots_observer = {.key = FAULTS,
                                           .is_wanted = wants_faults,
                                           .create = create_faults,
                                           .files = fault_files,
                                           .draw = draw_faults,
                                           FACE_CALLS};
const observer sea_snapshots_observer = {
    .key = SEA_SURFACE, .is_wanted = wants_sea, .create = create_sea, .files = sea_files, .draw = draw_sea, FACE_CALLS};
