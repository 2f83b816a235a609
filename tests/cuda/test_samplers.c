/* The samplers that a card works out: their values, and what they ask of it. */
#include "runs.h"

#include "mesh/geometry.h"
#include "solver/steps.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LISTED = 1400, MOST_POINTS = 165, MOST_COLUMNS = 13, PATTERNS = 2 };

typedef struct sampled {
  coupled run;
  point_sampler sampler;
  local_index cells[MOST_LISTED];
  uint8_t pattern[MOST_LISTED];
  double points[PATTERNS * MOST_POINTS][4], columns[MOST_COLUMNS][COMPONENTS];
  void (*exact)(const struct sampled *s, const mesh_point *point, double time, double values[COMPONENTS]);
  int64_t samples;
  double error; /* Relative to the largest value of the same column. */
} sampled;

static sampled the;

static mesh_point point_of(const sampled *s, int64_t listed, int point) {
  const double *b = s->points[s->pattern[listed] * s->sampler.points + point];
  return (mesh_point){s->cells[listed], {b[0], b[1], b[2], b[3]}};
}

static void compare(sampled *s, int64_t sample, const float *values) {
  const point_sampler *v = &s->sampler;
  double gap[MOST_COLUMNS] = {0}, size[MOST_COLUMNS] = {0};
  for (int64_t n = 0; n < v->cell_count * v->points; n++) {
    const mesh_point point = point_of(s, n / v->points, (int)(n % v->points));
    double unknowns[COMPONENTS];
    s->exact(s, &point, v->start + (double)sample * v->interval, unknowns);
    for (int column = 0; column < v->column_count; column++) {
      double wanted = 0;
      for (int u = 0; u < COMPONENTS; u++) wanted += s->columns[column][u] * unknowns[u];
      const double got = values[column * v->cell_count * v->points + n];
      gap[column] = isnan(got) ? INFINITY : fmax(gap[column], fabs(got - wanted));
      size[column] = fmax(size[column], fabs(wanted));
    }
  }
  for (int column = 0; column < v->column_count; column++) s->error = fmax(s->error, gap[column] / size[column]);
}

static status take_values(void *context, int64_t sample, const float *values, error *err) {
  sampled *s = context;
  if (sample != s->samples++) return fail(err, FAILED, "a sample came out of turn");
  if (s->exact != NULL) compare(s, sample, values);
  return OK;
}

/* Every `stride`-th cell, from the last to the first, and some of them twice. Even columns mix the stresses, and odd
 * ones the velocities. */
static sampled *plan(coupled_size size, const char *backend, int stride, int points, int columns) {
  sampled *s = &the;
  error err = {{0}};
  *s = (sampled){.sampler = {0, 0, 0, s->cells, s->pattern, PATTERNS, points, s->points, columns, s->columns}};
  SUCCEEDS(coupled_create(&s->run, size, backend, &err));
  for (local_index cell = s->run.mesh.cell_count - 1; cell >= 0; cell -= stride) {
    for (int copy = 0; copy < 1 + (cell % 7 == 0); copy++) {
      s->pattern[s->sampler.cell_count] = (uint8_t)((cell + copy) % PATTERNS);
      s->cells[s->sampler.cell_count++] = cell;
    }
  }
  unsigned short seed[3] = {2, 7, 1};
  for (double(*b)[4] = s->points; b < s->points + PATTERNS * points; b++) {
    (*b)[0] = 1;
    for (int m = 1; m < 4; m++) (*b)[0] -= (*b)[m] = (*b)[0] * erand48(seed);
  }
  for (int n = 0; n < columns * COMPONENTS; n++)
    s->columns[n / COMPONENTS][n % COMPONENTS] = (n % COMPONENTS >= VX) == n / COMPONENTS % 2 ? 0.5 + erand48(seed) : 0;
  s->sampler.take = take_values;
  s->sampler.context = s;
  problem_add_sampler(&s->run.problem, &s->sampler);
  return s;
}

/* The length of a tick. */
static double finest_step(const problem *p) {
  lts_clusters c;
  error err = {{0}};
  SUCCEEDS(problem_clusters(p, &c, &err));
  const double dt = c.dt;
  lts_clusters_free(&c);
  return dt;
}

/* A P wave along z whose shape is a cubic, which a sponge may damp. Until a cell's first step ends it knows nothing of
 * its neighbours, so order 4 gives this exactly. */
static void cubic_wave(const material *m, double rate, double z, double time, double values[COMPONENTS]) {
  const double modulus = m->lambda + 2 * m->mu, speed = sqrt(modulus / m->rho);
  const double shape = pow((z - speed * time) / 500, 3) * exp(-rate * time);
  for (int u = 0; u < COMPONENTS; u++) values[u] = 0;
  values[SXX] = values[SYY] = -m->lambda / speed * shape;
  values[SZZ] = -modulus / speed * shape;
  values[VZ] = shape;
}

static void wave_at_start(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  cubic_wave((const material *)context + cell, 0, position[2], 0, values);
}

static void wave_at_point(const sampled *s, const mesh_point *point, double time, double values[COMPONENTS]) {
  double position[3];
  mesh_cell_position(&s->run.mesh, point->cell, point->barycentric, position);
  cubic_wave(&s->run.materials[point->cell], s->run.damping[point->cell], position[2], time, values);
}

static void expect_wave(sampled *s, int samples) {
  error err = {{0}};
  coupled *c = &s->run;
  const double dt = finest_step(&c->problem);
  c->damping = calloc((size_t)c->mesh.cell_count, sizeof *c->damping);
  problem_use_term(&c->problem, &sponge_term, c->damping);
  for (local_index cell = 0; cell < c->mesh.cell_count; cell += 3) c->damping[cell] = 0.4 / dt;
  c->at_rest = true;
  s->sampler.start = 0.2 * dt;
  s->sampler.interval = 0.799 * dt / (samples - 1);
  s->exact = wave_at_point;
  SUCCEEDS(coupled_start(c, &err));
  SUCCEEDS(solver_set_field(c->solver, (field){.size = COMPONENTS, .evaluate = wave_at_start, .context = c->materials},
                            &err));
  advance_run(c, 1);
  cr_expect_eq(s->samples, samples);
  cr_expect_lt(s->error, 2e-6, "off by %g", s->error);
  coupled_free(c);
  assert_clean();
}

Test(samplers, give_an_exact_wave_within_a_step) {
  expect_wave(plan((coupled_size){4, 1, 8}, "cuda", 1, 7, 6), 3);
  sampled *s = plan((coupled_size){4, 2, 8}, "simd", 5, 7, 6);
  s->run.problem.precision = PRECISION_SINGLE;
  expect_wave(s, 3);
}

Test(samplers, of_more_samples_or_bytes_than_two_readings_hold_are_right_too) {
  sampled *s = plan((coupled_size){4, 1, 8}, "cuda", 12, 1, 2);
  expect_wave(s, 40);
  s = plan((coupled_size){4, 5, 8}, "simd", 1, MOST_POINTS, MOST_COLUMNS);
  s->run.problem.stepping.clusters = 1;
  expect_wave(s, 2);
}

static coupled ahead;

static void value_on_host(const sampled *s, const mesh_point *point, double time, double values[COMPONENTS]) {
  (void)s, (void)time;
  error err = {{0}};
  SUCCEEDS(solver_values(ahead.solver, 1, point, values, &err));
}

static void start_lossy(coupled *c, precision wanted) {
  error err = {{0}};
  c->problem.precision = wanted;
  SUCCEEDS(coupled_mix(c, &err));
  SUCCEEDS(coupled_enrich(c, &err));
  SUCCEEDS(coupled_compensate(c, &err));
  SUCCEEDS(coupled_start(c, &err));
}

/* The host works out the half of a step's loss that is owed from the materials, and not from the kernels' pools. */
Test(samplers, with_a_q_and_compensation_give_what_the_host_reads_of_the_state) {
  enum { TICK = 8 };
  for (int variant = 0; variant < 3; variant++) {
    const coupled_size size = variant < 2 ? (coupled_size){2, 2, 16} : (coupled_size){4, 1, 16}; /* Of mixed orders. */
    const precision wanted = variant == 1 ? PRECISION_SINGLE : PRECISION_DOUBLE;
    error err = {{0}};
    SUCCEEDS(coupled_create(&ahead, size, "cuda", &err));
    start_lossy(&ahead, wanted);
    advance_run(&ahead, TICK);
    sampled *s = plan(size, "cuda", 1, 5, 4);
    s->sampler.start = TICK * solver_describe(ahead.solver).clusters->dt;
    s->sampler.interval = 1e3;
    s->exact = value_on_host;
    start_lossy(&s->run, wanted);
    advance_run(&s->run, TICK + 1);
    cr_expect_eq(s->samples, 1);
    cr_expect_lt(s->error, 1e-6, "off by %g", s->error);
    coupled_free(&s->run);
    coupled_free(&ahead);
  }
  assert_clean();
}

Test(samplers, bring_back_only_their_values_and_never_leave_the_card_idle) {
  enum { TICKS = 128, TILE_BYTES = 16 * sizeof(double) };
  error err = {{0}};
  sampled *s = plan((coupled_size){2, 2, 2 * TICKS}, "cuda", 10, 4, 4);
  s->sampler.interval = 5.3 * finest_step(&s->run.problem);
  receivers_of(&s->run.problem)->count = 0;
  SUCCEEDS(coupled_start(&s->run, &err));
  standin_count = (standin_counts){0};
  advance_run(&s->run, TICKS);
  cr_expect_eq(s->samples, 25);
  cr_expect_eq(standin_count.bytes_to_host, s->samples * s->sampler.cell_count * TILE_BYTES);
  cr_expect_eq(standin_count.stalls, 1, "only the end of solver_advance may drain the card, but there were %d stalls",
               (int)standin_count.stalls);
  coupled_free(&s->run);
  assert_clean();
}
