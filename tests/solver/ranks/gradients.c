#include "gradients.h"

#include "../mixing.h"
#include "physics/attenuation.h"
#include "physics/material.h"
#include "physics/viscosity.h"
#include "solver/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TICKS = 54, KNOTS = 12, MOST_CELLS = 48 * 4 };

/* Of one rank's receivers, or of all. */
typedef struct records {
  int64_t count;
  double values[COUPLED_RECEIVERS * MOST_SAMPLES][COMPONENTS];
} records;

typedef struct gradients {
  source_gradient sources[COUPLED_SOURCES];
  double times[COUPLED_SOURCES][KNOTS], cells[MOST_CELLS][CELL_PARAMETERS];
  reversal_plan plan;
} gradients;

static status take_sample(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                          error *err) {
  records *r = context;
  (void)err;
  memcpy(r->values[receiver * r->count + sample], values, sizeof *r->values);
  return OK;
}

static void run_forward(const problem *p, records *out) {
  solver *s = NULL;
  *out = (records){.count = sample_count_of(p)};
  REQUIRE_OK(solver_create(with_sink(p, (sample_sink){.take = take_sample, .context = out}), &s, &err));
  REQUIRE_OK(solver_advance(s, INT64_MAX, &err));
  solver_destroy(s);
}

static double knot_interval(const problem *p) { return p->end_time / KNOTS; }

static void run_adjoint(const problem *p, double budget, const records *seeds, gradients *out) {
  adjoint *a = NULL;
  static records unused;
  unused.count = sample_count_of(p);
  *out = (gradients){0};
  REQUIRE_OK(adjoint_create(with_sink(p, (sample_sink){.take = take_sample, .context = &unused}), budget, &a, &err));
  while (!adjoint_describe(a).forward_done) REQUIRE_OK(adjoint_forward(a, &err));
  while (!adjoint_describe(a).backward_done) REQUIRE_OK(gradient_backward(a, seeds->values[0], &err));
  REQUIRE_OK(adjoint_cell_gradient(a, out->cells, &err));
  for (int64_t i = 0; i < sources_of(p)->count && i < COUPLED_SOURCES; i++) {
    out->sources[i] = adjoint_source_gradient(a, i);
    REQUIRE_OK(adjoint_time_gradient(a, i, knot_interval(p), KNOTS, out->times[i], &err));
  }
  out->plan = adjoint_describe(a).plan;
  adjoint_destroy(a);
}

static unsigned lower_orders_of(problem p) {
  unsigned found = 0;
  while (--p.order >= MIN_ORDER) found |= adjoint_supports(&p, &(error){""}) == OK ? 1U << p.order : 0;
  return found;
}

static void start(trial *t, const comm *ranks, gradient_case c) {
  trial_create(t, ranks, (coupled_size){.order = c.order, .bricks = c.order == 2 ? 2 : 1, .ticks = TICKS}, c.rate,
               c.backend);
  if (c.rich) REQUIRE_OK(coupled_enrich(&t->scene, &err));
  attenuation *a = &t->scene.terms.attenuation;
  if (c.rich) *a = attenuation_over(a->band[0], a->band[1], a->reference_frequency, c.mechanisms);
  if (c.rich) problem_use_term(&t->scene.problem, &viscosity_term, t->scene.damping);
  problem_use_term(&t->scene.problem, &peak_motion_term, NULL);
  if (c.mixed) {
    REQUIRE_OK(mix_orders(&t->scene.problem, lower_orders_of(t->scene.problem), &t->scene.orders, &err));
    REQUIRE_OK(coupled_delay(&t->scene, &err));
  }
  trial_settle_clusters(t);
}

static const char *name_of(gradient_case c) {
  static const char *const names[2][2] = {{"elastic", "lossy"}, {"elastic and mixed", "lossy and mixed"}};
  return names[c.mixed][c.rich];
}

/* Stresses count as much as the velocities that go with them. */
static double unit_of(int u) { return u < VX ? 1e-7 : 1; }
static double draw(unsigned short state[3]) { return 2 * erand48(state) - 1; }

static void draw_seeds(const problem *p, unsigned short state[3], records *out) {
  *out = (records){.count = sample_count_of(p)};
  for (int64_t n = 0; n < receivers_of(p)->count * out->count * COMPONENTS; n++)
    out->values[n / COMPONENTS][n % COMPONENTS] = unit_of((int)(n % COMPONENTS)) * draw(state);
}

static void take_own(const part *own, const records *all, records *out) {
  out->count = all->count;
  for (int64_t r = 0; r < receivers_of(&own->problem)->count; r++)
    memcpy(out->values[r * all->count], all->values[own->whole_receiver[r] * all->count],
           (size_t)all->count * sizeof *all->values);
}

static double dot(const double *a, const double *b, int64_t count) {
  double sum = 0;
  for (int64_t i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

static double records_dot(const records *a, const records *b) {
  return dot(a->values[0], b->values[0], COUPLED_RECEIVERS * a->count * COMPONENTS);
}

static void expect_equal_products(const comm *ranks, gradient_case c, const char *what, double forward,
                                  double own_backward) {
  const double off = fabs(comm_reduce_real(ranks, COMM_SUM, own_backward) / forward - 1);
  if (ranks->rank == 0)
    printf("order %d, rate %d, %s, %s: the products differ by %.1e\n", c.order, c.rate, name_of(c), what, off);
  EXPECT(off < 1e-11, "%s: %g", what, off);
}

/* The adjoint runs in parts, and the forward run whole. */
void check_dot_products(const comm *ranks, gradient_case c) {
  static records seeds, own_seeds, samples;
  static gradients g;
  unsigned short state[3] = {9, 8, (unsigned short)c.rate};
  trial t;
  start(&t, ranks, c);
  draw_seeds(&t.scene.problem, state, &seeds);
  trial_cut(&t, CUT_RANDOM);
  take_own(&t.part, &seeds, &own_seeds);
  run_adjoint(&t.part.problem, 0, &own_seeds, &g);

  point_source *sources = t.scene.sources, given[COUPLED_SOURCES];
  memcpy(given, sources, sizeof given);
  for (int n = 0; n < COUPLED_SOURCES * COMPONENTS; n++) {
    if (n % COMPONENTS < VX) sources[n / COMPONENTS].moment[n % COMPONENTS] = 1e12 * draw(state);
    if (n % COMPONENTS >= VX) sources[n / COMPONENTS].force[n % COMPONENTS - VX] = 1e9 * draw(state);
  }
  run_forward(&t.scene.problem, &samples);
  double product = 0;
  for (int64_t i = 0; i < sources_of(&t.part.problem)->count; i++) {
    const point_source *s = &sources[t.part.whole_source[i]];
    product += dot(g.sources[i].moment, s->moment, VX) + dot(g.sources[i].force, s->force, 3);
  }
  expect_equal_products(ranks, c, "strengths", records_dot(&seeds, &samples), product);

  double knots[COUPLED_SOURCES][KNOTS];
  time_table *tables[COUPLED_SOURCES];
  for (int i = 0; i < COUPLED_SOURCES; i++) {
    for (int n = 0; n < KNOTS; n++) knots[i][n] = draw(state);
    tables[i] = time_table_of_samples(knots[i], NULL, KNOTS, knot_interval(&t.scene.problem), 1);
    sources[i] = given[i];
    sources[i].time_function = (time_function){.kind = TIME_TABLE, .table = tables[i]};
  }
  run_forward(&t.scene.problem, &samples);
  product = 0;
  for (int64_t i = 0; i < sources_of(&t.part.problem)->count; i++)
    product += dot(g.times[i], knots[t.part.whole_source[i]], KNOTS);
  expect_equal_products(ranks, c, "time functions", records_dot(&seeds, &samples), product);
  for (int i = 0; i < COUPLED_SOURCES; i++) free(tables[i]);
  trial_free(&t);
}

/* Half the sum of squares of the samples, whose derivative goes to `seeds`. */
static double misfit_of(const problem *p, records *seeds) {
  static records samples;
  run_forward(p, &samples);
  *seeds = samples;
  for (int64_t n = 0; n < COUPLED_RECEIVERS * samples.count * COMPONENTS; n++)
    seeds->values[n / COMPONENTS][n % COMPONENTS] *= pow(unit_of((int)(n % COMPONENTS)), 2);
  return records_dot(&samples, seeds) / 2;
}

/* Changes one parameter of every cell, or else every source, by a random share of up to `size`. Returns the change of
 * the misfit that the gradient foretells. */
static double perturb(coupled *scene, int which, double size, const gradients *g) {
  unsigned short state[3] = {5, 5, (unsigned short)which};
  double foretold = 0;
  for (local_index cell = 0; cell < scene->mesh.cell_count && which < CELL_PARAMETERS; cell++) {
    material *m = &scene->materials[cell];
    EXPECT(isnan(g->cells[cell][which]) == (m->stiffness != NULL), "cell %d has %g", cell, g->cells[cell][which]);
    if (m->stiffness != NULL) continue;
    attenuation_relax(&scene->terms.attenuation, m);
    double x[] = {m->rho, material_vp(m), sqrt(m->mu / m->rho)};
    const double change = size * draw(state) * x[which];
    x[which] += change;
    foretold += change * g->cells[cell][which];
    m->rho = x[0];
    m->mu = x[0] * x[2] * x[2];
    m->lambda = x[0] * x[1] * x[1] - 2 * m->mu;
    attenuation_unrelax(&scene->terms.attenuation, m);
  }
  for (int n = 0; n < COUPLED_SOURCES * VX && which == CELL_PARAMETERS; n++) {
    const double change = size * draw(state) * 1e14; /* The forces are the stronger sources. */
    scene->sources[n / VX].moment[n % VX] += change;
    foretold += change * g->sources[n / VX].moment[n % VX];
  }
  return foretold;
}

void check_taylor_remainders(const comm *ranks, gradient_case c) {
  static const char *const names[] = {"rho", "vp", "vs", "moment tensors"};
  static records seeds;
  static gradients g;
  static material materials[MOST_CELLS];
  trial t;
  start(&t, ranks, c);
  coupled *scene = &t.scene;
  scene->sources[2].moment[SZZ] = 8e12; /* So that the bulk modulus's Q counts. */
  const coupled given = *scene;
  memcpy(materials, scene->materials, (size_t)scene->mesh.cell_count * sizeof *materials);
  const double misfit = misfit_of(&scene->problem, &seeds);
  run_adjoint(&scene->problem, 0, &seeds, &g);
  for (int which = 0; which <= CELL_PARAMETERS; which++) {
    double left[2], foretold = 0;
    for (int i = 0; i < 2; i++) {
      foretold = perturb(scene, which, i == 0 ? 2e-5 : 1e-5, &g);
      left[i] = misfit_of(&scene->problem, &seeds) - misfit - foretold;
      memcpy(scene->materials, materials, (size_t)scene->mesh.cell_count * sizeof *materials);
      memcpy(scene->sources, given.sources, sizeof given.sources);
    }
    const double order = log2(left[0] / left[1]);
    printf("order %d, rate %d, %s, %s: the remainder is %.1e of the change, and falls at order %.3f\n", c.order, c.rate,
           name_of(c), names[which], fabs(left[1] / foretold), order);
    EXPECT(fabs(order - 2) < 0.02 && fabs(left[1] / foretold) < 1e-2, "%s: order %g", names[which], order);
  }
  trial_free(&t);
}

static bool same_numbers(const double *a, const double *b, int count) {
  bool same = true;
  for (int i = 0; i < count; i++) same &= a[i] == b[i] || (isnan(a[i]) && isnan(b[i]));
  return same;
}

static void expect_same_gradients(const part *own, const gradients *got, const gradients *whole) {
  bool same = true;
  for (local_index cell = 0; cell < own->mesh.cell_count; cell++)
    same &= same_numbers(got->cells[cell], whole->cells[own->mesh.id[cell]], CELL_PARAMETERS);
  EXPECT(same, "the cells' gradients differ");
  for (int64_t i = 0; i < sources_of(&own->problem)->count; i++) {
    const int64_t other = own->whole_source[i];
    EXPECT(same_numbers(got->sources[i].moment, whole->sources[other].moment, VX) &&
               same_numbers(got->times[i], whole->times[other], KNOTS),
           "a source's gradient differs");
  }
}

void check_same_bits(const comm *ranks, gradient_case c, int cuts) {
  static records seeds, own_seeds;
  static gradients whole, got;
  trial t;
  start(&t, ranks, c);
  draw_seeds(&t.scene.problem, (unsigned short[]){1, 2, 3}, &seeds);
  run_adjoint(&t.scene.problem, 0, &seeds, &whole);
  EXPECT(whole.plan.segments > 1 && whole.plan.forward_runs <= 2, "%g runs", whole.plan.forward_runs);
  for (int run = 0; run < cuts; run++) {
    trial_cut(&t, (cut)((run + c.rate) % CUTS));
    t.part.problem.comm_mode = (comm_mode)(COMM_BLOCKING + (run + 1) % 3);
    take_own(&t.part, &seeds, &own_seeds);
    run_adjoint(&t.part.problem, 0, &own_seeds, &got);
    expect_same_gradients(&t.part, &got, &whole);
    if (run % 2 != 0) continue;
    const double budget = 0.6 * got.plan.bytes;
    run_adjoint(&t.part.problem, budget, &own_seeds, &got);
    EXPECT(got.plan.forward_runs > 2 && got.plan.bytes <= budget, "%g runs in %g bytes", got.plan.forward_runs,
           got.plan.bytes);
    expect_same_gradients(&t.part, &got, &whole);
    if (run > 0) continue;
    while (got.plan.segment_ticks == got.plan.span_ticks)
      run_adjoint(&t.part.problem, got.plan.bytes - 1, &own_seeds, &got);
    expect_same_gradients(&t.part, &got, &whole);
  }
  trial_free(&t);
}

void check_many_sources(const comm *ranks, gradient_case c) {
  enum { SOURCES = 1100 };
  static records seeds;
  static gradients few, many;
  static point_source sources[SOURCES];
  trial t;
  start(&t, ranks, c);
  problem *p = &t.scene.problem;
  for (int i = 0; i < SOURCES; i++) {
    sources[i] = i < COUPLED_SOURCES ? sources_of(p)->items[i]
                                     : (point_source){.place = receivers_of(p)->points[COUPLED_RECEIVERS - 1]};
    sources[i].time_function =
        (time_function){.kind = TIME_TRIANGLE, .center = 0.55 * p->end_time, .sigma = 0.1 * p->end_time};
  }
  sources_of(p)->items = sources;
  draw_seeds(p, (unsigned short[]){4, 5, 6}, &seeds);
  run_adjoint(p, 0, &seeds, &few);
  sources_of(p)->count = SOURCES;
  run_adjoint(p, 0, &seeds, &many);
  EXPECT(few.times[0][1] != 0 && few.times[0][KNOTS - 2] != 0, "the gradient is 0 outside the slip");
  EXPECT(same_numbers(few.cells[0], many.cells[0], MOST_CELLS * CELL_PARAMETERS) &&
             same_numbers(few.times[0], many.times[0], COUPLED_SOURCES * KNOTS),
         "sources of no strength change the gradient");
  trial_free(&t);
}

status try_adjoint(const comm *ranks, gradient_case c, void (*use)(adjoint *a), error *err) {
  static records samples;
  trial t;
  start(&t, ranks, c);
  trial_cut(&t, CUT_RANDOM);
  samples.count = sample_count_of(&t.scene.problem);
  adjoint *a = NULL;
  const status st =
      adjoint_create(with_sink(&t.part.problem, (sample_sink){.take = take_sample, .context = &samples}), 0, &a, err);
  if (st == OK && use != NULL) use(a);
  adjoint_destroy(a);
  trial_free(&t);
  return st;
}
