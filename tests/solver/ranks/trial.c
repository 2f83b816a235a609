#include "trial.h"

#include "comm/world.h"
#include "solver/steps.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failures, checks;
static char context[200];

void trial_expect(bool holds, const char *file, int line, const char *format, ...) {
  checks++;
  if (holds) return;
  char text[2400];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s:%d: %s: %s\n", file, line, context, text);
  failures++;
}

void trial_abort(const error *err) {
  fprintf(stderr, "%s\n", err->message);
  abort();
}

typedef struct recorder {
  outcome *outcome;
  int64_t refused_sample;
} recorder;

static status take_sample(void *sink, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                          error *err) {
  const recorder *r = sink;
  outcome *o = r->outcome;
  if (sample > 0 && sample == r->refused_sample) return fail(err, FAILED, "the disk is full");
  if (sample != o->taken[receiver]++) return fail(err, FAILED, "a sample came out of turn");
  memcpy(o->samples[receiver * o->sample_count + sample], values, sizeof *o->samples);
  return OK;
}

/* So that every face carries something from the first tick on. */
static void evaluate_noise(const void *of, local_index cell, const double position[3], double values[COMPONENTS]) {
  const double phase = (position[0] + 2 * position[1] + 3 * position[2]) / 100 + (double)mesh_cell_id(of, cell);
  for (int u = 0; u < COMPONENTS; u++) values[u] = sin((u + 1) * phase) * (u < VX ? 100 : 1e-4);
}

static status restart(const problem *p, sample_sink sink, solver **s, error *err) {
  solver *next = NULL;
  status st = solver_create(with_sink(p, sink), &next, err);
  if (st == OK) st = hand_over_state(*s, next, err);
  solver_destroy(*s);
  *s = next;
  return st;
}

/* The first call ends within a step of the coarser clusters. */
static status step_to_second_sync(solver *s, outcome *o, error *err) {
  const lts_clusters *c = solver_describe(s).clusters;
  status st = solver_advance(s, 2, err);
  if (st == OK) st = solver_advance(s, 2 * c->period[c->count - 1] - 2, err);
  return st == OK ? solver_energy(s, &o->energy[1], err) : st;
}

static status step_to_end(solver *s, const mesh *m, outcome *o, error *err) {
  status st = solver_advance(s, INT64_MAX, err);
  if (st == OK) st = solver_energy(s, &o->energy[2], err);
  mesh_point *points = must_allocate(m->cell_count, sizeof *points);
  for (local_index cell = 0; cell < m->cell_count; cell++) points[cell] = (mesh_point){cell, {0.4, 0.1, 0.3, 0.2}};
  if (st == OK) st = solver_values(s, m->cell_count, points, (double *)o->values, err);
  free(points);
  return st;
}

static void outcome_free(outcome *o) {
  free(o->values);
  free(o->samples);
}

static void run(const problem *p, int64_t refused_sample, bool restarts, void (*started)(void), outcome *o) {
  outcome_free(o);
  *o = (outcome){.values = must_allocate(p->mesh->cell_count, sizeof *o->values),
                 .samples = must_allocate(receivers_of(p)->count * sample_count_of(p), sizeof *o->samples),
                 .sample_count = sample_count_of(p)};
  recorder sink = {o, refused_sample};
  solver *s = NULL;
  const sample_sink samples = {.take = take_sample, .context = &sink};
  status st = solver_create(with_sink(p, samples), &s, &o->error);
  if (st == OK && (p->clusters == NULL || p->clusters->start == NULL))
    st = solver_set_field(s, (field){.size = COMPONENTS, .evaluate = evaluate_noise, .context = p->mesh}, &o->error);
  if (st == OK) st = solver_energy(s, &o->energy[0], &o->error);
  if (st == OK && started != NULL) started();
  if (st == OK) st = step_to_second_sync(s, o, &o->error);
  if (st == OK && restarts) st = restart(p, samples, &s, &o->error);
  o->status = st == OK ? step_to_end(s, p->mesh, o, &o->error) : st;
  if (s != NULL) o->report = solver_describe(s);
  o->report.clusters = NULL;
  o->report.why_not_nccl = NULL;
  solver_destroy(s);
}

void trial_create(trial *t, const comm *ranks, coupled_size size, int rate, const char *backend) {
  *t = (trial){.ranks = ranks};
  REQUIRE_OK(coupled_create(&t->scene, size, backend, &err));
  t->scene.problem.stepping = (lts_request){.rate = rate, .clusters = rate == 1 ? 1 : 6 - rate};
}

void trial_settle_clusters(trial *t) {
  problem *p = &t->scene.problem;
  if (p->clusters == NULL) REQUIRE_OK(problem_clusters(p, &t->scene.clusters, &err));
  p->clusters = &t->scene.clusters;
  EXPECT(p->clusters->rate == 1 || p->clusters->count >= 3, "only %d clusters", p->clusters->count);
}

void trial_run_whole(trial *t) {
  run(&t->scene.problem, 0, false, NULL, &t->whole);
  trial_settle_clusters(t);
}

void trial_cut(trial *t, cut how) {
  part_free(&t->part);
  part_create(&t->scene.problem, t->ranks, how, &t->part);
  snprintf(context, sizeof context, "rank %d, order %d, rate %d, cut '%s'", comm_rank(t->ranks), t->part.problem.order,
           t->scene.clusters.rate, cut_names[how]);
}

void trial_run_part(trial *t) { run(&t->part.problem, t->refused_sample, t->restarts, t->started, &t->got); }

void trial_free(trial *t) {
  outcome_free(&t->whole);
  outcome_free(&t->got);
  part_free(&t->part);
  coupled_free(&t->scene);
}

static int64_t differing(const double *a, const double *b, int count, bool nan_passes) {
  int64_t found = 0;
  for (int i = 0; i < count; i++) found += isnan(a[i]) ? !nan_passes : a[i] != b[i] || signbit(a[i]) != signbit(b[i]);
  return found;
}

static int64_t differing_samples(const trial *t, bool nan_passes) {
  const int64_t count = t->whole.sample_count;
  int64_t found = 0;
  for (int64_t r = 0; r < receivers_of(&t->part.problem)->count; r++) {
    const int64_t other = t->part.whole_receiver[r];
    for (int64_t n = 0; n < t->got.taken[r] && n < t->whole.taken[other]; n++)
      found += differing(t->got.samples[r * count + n], t->whole.samples[other * count + n], COMPONENTS, nan_passes);
  }
  return found;
}

void trial_expect_same(const trial *t) {
  const outcome *got = &t->got, *whole = &t->whole;
  const int mode = (int)t->part.problem.comm_mode;
  EXPECT(whole->status == OK && got->status == OK, "mode %d: %s%s", mode, whole->error.message, got->error.message);
  int64_t values = 0, totals[] = {got->report.cell_updates, (int64_t)got->report.flops, 0};
  for (local_index cell = 0; cell < t->part.mesh.cell_count; cell++)
    values += differing(got->values[cell], whole->values[t->part.mesh.id[cell]], COMPONENTS, false);
  EXPECT(values == 0, "mode %d: %" PRId64 " values differ", mode, values);
  EXPECT(differing_samples(t, false) == 0, "mode %d: samples differ", mode);
  EXPECT(whole->energy[1] > 0 && differing(got->energy, whole->energy, 3, false) == 0, "mode %d: %a J, not %a", mode,
         got->energy[2], whole->energy[2]);
  for (int r = 0; r < COUPLED_RECEIVERS; r++) totals[2] += got->taken[r];
  comm_reduce_integers(t->ranks, COMM_SUM, totals, 3);
  EXPECT(totals[0] == whole->report.cell_updates && totals[1] == (int64_t)whole->report.flops, "the work differs");
  EXPECT(totals[2] == receivers_of(&t->scene.problem)->count * whole->sample_count, "%" PRId64 " samples came",
         totals[2]);
  EXPECT(got->report.batch_ticks == comm_reduce_integer(t->ranks, COMM_MAX, got->report.batch_ticks), "strides differ");
}

void trial_expect_failure(const trial *t, status expected, const char *words) {
  const char *message = t->got.error.message;
  error first = t->got.error;
  comm_broadcast(t->ranks, 0, &first, sizeof first);
  EXPECT(t->got.status == expected && strstr(message, words) != NULL, "status %d: '%s'", t->got.status, message);
  EXPECT(strcmp(message, first.message) == 0, "'%s', but rank 0 has '%s'", message, first.message);
  EXPECT(differing_samples(t, true) == 0, "a wrong sample looks right");
}

int64_t trial_crossing_ticks(const trial *t) {
  const mesh *m = &t->part.mesh;
  const lts_clusters *c = &t->part.clusters;
  int64_t most = 0;
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    const local_index cell = side / CELL_FACES, neighbour_side = m->neighbour_side[cell][side % CELL_FACES];
    if (neighbour_side < CELL_FACES * m->cell_count) continue;
    const int own = c->of_cell[cell], other = c->of_cell[neighbour_side / CELL_FACES];
    const int64_t steps = t->got.report.end_tick / c->period[own < other ? own : other];
    if (steps > most) most = steps;
  }
  return most;
}

int trial_main(void (*tests)(const comm *ranks)) {
  comm ranks;
  REQUIRE_OK(comm_start(&ranks, &err));
  tests(&ranks);
  const int64_t failed = comm_reduce_integer(&ranks, COMM_SUM, failures);
  if (ranks.rank == 0) printf("%d checks on each of %d ranks; %" PRId64 " failed\n", checks, ranks.size, failed);
  comm_stop(&ranks);
  return failed > 0;
}
