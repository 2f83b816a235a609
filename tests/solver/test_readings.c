/* What a run gives besides the unknowns at receivers, against an exact P and S wave in a periodic cube. */
#include "../support/worst.h"
#include "exact_waves.h"
#include "scene.h"

#include "mesh/geometry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SIDE = 1000, TOLERANCE = 0.01;
enum { ORDER = 4 };

static void start_from(scene *s, const wave_set *waves) {
  scene_start(s,
              &(field){.size = COMPONENTS, .evaluate = waves_at_moment, .context = &(moment_in_time){.waves = *waves}});
}

static wave_set p_and_s(material m) {
  const double k = 2 * M_PI / SIDE;
  return (wave_set){m.mu > 0 ? 2 : 1,
                    {wave_along(m, WAVE_P, (double[]){k, 0, k}), wave_along(m, WAVE_SV, (double[]){0, k, 0})}};
}

/* It has three clusters, and lasts about a period of the P wave. */
static scene *graded_cube(material m) {
  axis x = axis_even(1, 0, 15);
  axis_extend(&x, 1, 70);
  axis_extend(&x, 5, SIDE);
  const axis even = axis_even(5, 0, SIDE);
  scene *s = scene_create(&(scene_box){.axes = {x, even, even}, .media = {m, m}}, ORDER, 2, 0.8 * SIDE / p_speed(m));
  s->problem.stepping.clusters = 3;
  return s;
}

static void exact_sample(const wave_set *set, const double position[3], double time, double values[SAMPLE_VALUES]) {
  memset(values, 0, SAMPLE_VALUES * sizeof *values);
  waves_evaluate(set, position, time, values);
  for (const plane_wave *w = set->waves; w < set->waves + set->count; w++) {
    const double complex now = w->amplitude * wave_phase(w, position, time),
                         at_first = w->amplitude * wave_phase(w, position, 0);
    const double complex *v = w->shape + VX, rate = -I * w->frequency;
    for (int i = 0; i < 3; i++) {
      const int j = (i + 1) % 3, k = (i + 2) % 3;
      values[DISPLACEMENT + i] += creal(v[i] * (now - at_first) / rate);
      values[ACCELERATION + i] += creal(v[i] * now * rate);
      values[ROTATION + i] += creal(-rate * now * (w->slowness[j] * v[k] - w->slowness[k] * v[j])) / 2;
    }
  }
}

Test(readings, displacement_acceleration_and_rotation) {
  static const double positions[][3] = {{12, 430, 770}, {61, 120, 330}, {640, 810, 90}};
  scene *s = graded_cube(ROCK);
  const wave_set waves = p_and_s(ROCK);
  receivers_of(&s->problem)->rotation = true;
  for (int r = 0; r < 3; r++) scene_add_receiver(s, positions[r]);
  start_from(s, &waves);
  scene_finish(s);
  cr_assert_eq(scene_clusters(s)->count, 3);
  for (int first = VX; first < STRAIN; first += 3) {
    double gap = 0, size = 0, exact[SAMPLE_VALUES];
    for (int n = 0; n < 3 * 101; n++) {
      exact_sample(&waves, positions[n % 3], floor(n / 3.0) * receivers_of(&s->problem)->interval, exact);
      for (int u = first; u < first + 3; u++)
        gap += pow(scene_sample(s, n % 3, n / 3)[u] - exact[u], 2), size += exact[u] * exact[u];
    }
    /* A derivative has one order less. */
    cr_expect_lt(sqrt(gap / size), first >= ACCELERATION ? 5 * TOLERANCE : TOLERANCE, "values from %d: %g", first,
                 sqrt(gap / size));
  }
  scene_destroy(s);
}

/* The source leaves a stress behind, which the cells hold in balance only together. */
Test(readings, near_a_source_the_acceleration_adds_up_to_the_velocity) {
  const axis three = axis_even(3, -SIDE / 2, SIDE / 2);
  const boundary open = BOUNDARY_ABSORBING;
  scene *s = scene_create(&(scene_box){{three, three, three}, {ROCK, ROCK}, open, open, open, NULL}, ORDER, 1, 1.5);
  scene_add_source(s, (double[]){20, 50, -30},
                   (point_source){.moment = {1e12, 0, -1e12, 1e12},
                                  .time_function = {.kind = TIME_GAUSSIAN, .center = 0.5, .sigma = 0.1}});
  scene_add_receiver(s, (double[]){260, 110, 60});
  scene_start(s, NULL);
  scene_finish(s);
  double sum = 0, gap = 0, peak = 0;
  for (int n = 1; n <= 100; n++) {
    const double *now = scene_sample(s, 0, n);
    sum += receivers_of(&s->problem)->interval * (now[ACCELERATION] + scene_sample(s, 0, n - 1)[ACCELERATION]) / 2;
    gap = worse_of(gap, fabs(sum - now[VX])), peak = fmax(peak, fabs(now[VX]));
  }
  cr_expect_lt(gap / peak, 0.1, "%g", gap / peak);
  scene_destroy(s);
}

static void exact_peaks(const wave_set *waves, const double position[3], double start, double end,
                        double peaks[PEAKS]) {
  enum { TIMES = 400 };
  for (int n = 0; n <= TIMES; n++) {
    double v[SAMPLE_VALUES];
    exact_sample(waves, position, start + (end - start) * n / TIMES, v);
    const double *a = v + ACCELERATION, *u = v + DISPLACEMENT, level = hypot(v[VX], v[VY]);
    const double now[PEAKS] = {hypot(level, v[VZ]),
                               level,
                               fabs(v[VZ]),
                               hypot(hypot(a[0], a[1]), a[2]),
                               hypot(hypot(u[0], u[1]), u[2]),
                               fabs(v[SXX] + v[SYY] + v[SZZ]) / 3};
    for (int k = 0; k < PEAKS; k++) peaks[k] = fmax(peaks[k], now[k]);
  }
}

static void triangle_centre(const mesh *m, local_index side, int point, double position[3]) {
  double corners[3][3];
  local_index vertices[3];
  peaks_triangle(ORDER, point, corners);
  mesh_side_vertices(m, side, vertices);
  memset(position, 0, 3 * sizeof *position);
  for (int vertex = 0; vertex < 3; vertex++) {
    const double weight = (corners[0][vertex] + corners[1][vertex] + corners[2][vertex]) / 3;
    for (int i = 0; i < 3; i++) position[i] += weight * m->vertices[vertices[vertex]][i];
  }
}

/* The run is so short that a peak depends on the place. */
static void expect_peaks(material m) {
  enum { SIDES = 40, POINTS = 4 };
  scene *s = graded_cube(m);
  const wave_set waves = p_and_s(m);
  local_index sides[SIDES];
  for (int i = 0; i < SIDES; i++) sides[i] = CELL_FACES * (i / 2 * 47) + i % CELL_FACES;
  s->terms.peak_sides = (peak_sides){SIDES, sides};
  problem_use_term(&s->problem, &peak_motion_term, &s->terms.peak_sides);
  s->problem.end_time /= 4;
  start_from(s, &waves);
  scene_finish(s);
  double got[SIDES * POINTS][PEAKS], gap[PEAKS] = {0}, size[PEAKS] = {0};
  MUST(peak_motion_read(s->solver, got[0], &err));
  for (int n = 0; n < SIDES * POINTS; n++) {
    const lts_clusters *c = scene_clusters(s);
    const local_index cell = sides[n / POINTS] / CELL_FACES;
    const double step = (double)c->period[c->of_cell[cell]] * c->dt;
    double position[3], at_starts[PEAKS] = {0}, at_ends[PEAKS] = {0}, at_middles[PEAKS] = {0};
    triangle_centre(&s->mesh, sides[n / POINTS], n % POINTS, position);
    exact_peaks(&waves, position, 0, scene_time(s) - step, at_starts);
    exact_peaks(&waves, position, 0, scene_time(s), at_ends);
    exact_peaks(&waves, position, step / 2, scene_time(s) - 1.5 * step, at_middles);
    for (int k = 0; k < PEAKS; k++) {
      const double exact = k == PEAK_DISPLACEMENT ? at_ends[k] : k == PEAK_ACCELERATION ? at_middles[k] : at_starts[k];
      gap[k] += pow(got[n][k] - exact, 2), size[k] += exact * exact;
    }
  }
  for (int k = 0; k < PEAKS; k++) {
    if ((k == PEAK_PRESSURE) != material_is_fluid(&m)) continue;
    cr_expect_lt(sqrt(gap[k] / size[k]), k == PEAK_ACCELERATION ? 5 * TOLERANCE : TOLERANCE, "peak %d: %g", k,
                 sqrt(gap[k] / size[k]));
  }
  scene_destroy(s);
}

Test(readings, peaks_in_rock) { expect_peaks(ROCK); }
Test(readings, peaks_in_water) { expect_peaks(WATER); }

/* A sampler of the receivers' own points. */
typedef struct comparison {
  int64_t samples;
  float values[101][2][3];
} comparison;

static status take_values(void *context, int64_t sample, const float *values, error *err) {
  comparison *c = context;
  if (sample != c->samples++ || sample > 100) return fail(err, FAILED, "a sample came out of turn");
  memcpy(c->values[sample], values, sizeof c->values[sample]);
  return OK;
}

static scene *run_with_receivers(material m, const point_sampler *v, local_index cells[3], double barycentric[3][4]) {
  static const double positions[][3] = {{640, 810, 90}, {12, 430, 770}, {61, 120, 330}};
  scene *s = graded_cube(m);
  const wave_set waves = p_and_s(m);
  s->problem.end_time /= 8;
  receivers_of(&s->problem)->interval /= 8;
  for (int r = 0; r < 3; r++) {
    scene_add_receiver(s, positions[r]);
    cells[r] = s->receivers[r].cell;
    memcpy(barycentric[r], s->receivers[r].barycentric, sizeof *barycentric);
  }
  if (v != NULL) problem_add_sampler(&s->problem, v);
  start_from(s, &waves);
  scene_finish(s);
  return s;
}

/* Samples come both more and less often than the clusters' steps. */
/* The sampler takes every stride-th of the receivers' samples, from the first on. */
static void expect_sampler(material m, int first, int stride) {
  static const double columns[2][COMPONENTS] = {{[VX] = 1}, {[SXX] = 2, [SZZ] = -0.5}};
  local_index cells[3];
  double barycentric[3][4];
  comparison c = {0};
  scene *plain = run_with_receivers(m, NULL, cells, barycentric);
  const double interval = receivers_of(&plain->problem)->interval;
  const point_sampler v = {first * interval,
                           stride * interval,
                           3,
                           cells,
                           (uint8_t[]){0, 1, 2},
                           3,
                           1,
                           barycentric,
                           2,
                           columns,
                           NULL,
                           take_values,
                           &c};
  scene *s = run_with_receivers(m, &v, cells, barycentric);
  cr_assert_eq(c.samples, (100 - first) / stride + 1);
  for (int n = 0; n < 3 * 101 * SAMPLE_VALUES; n++)
    cr_assert_eq(s->record[n / SAMPLE_VALUES][n % SAMPLE_VALUES], plain->record[n / SAMPLE_VALUES][n % SAMPLE_VALUES],
                 "a sampler changed the solution");
  for (int n = 0; n < 3 * c.samples; n++) {
    const double *exact = scene_sample(s, n % 3, first + n / 3 * stride);
    cr_assert_float_eq(c.values[n / 3][0][n % 3], exact[VX], 1e-6);
    cr_assert_float_eq(c.values[n / 3][1][n % 3], 2 * exact[SXX] - exact[SZZ] / 2, 1e-6 * m.rho * p_speed(m));
  }
  scene_destroy(plain);
  scene_destroy(s);
}

Test(readings, a_sampler_gives_what_receivers_do_and_changes_nothing) {
  expect_sampler(ROCK, 0, 1);
  expect_sampler(WATER, 7, 20);
}

Test(readings, energy_of_a_travelling_wave_is_half_kinetic) {
  for (int fluid = 0; fluid < 2; fluid++) {
    const material m = fluid ? WATER : ROCK;
    scene *s = graded_cube(m);
    const wave_set waves = p_and_s(m);
    start_from(s, &waves);
    energies e;
    MUST(solver_energies(s->solver, &e, &err));
    const double each = waves.count * m.rho * pow(SIDE, 3) / 4;
    cr_expect_float_eq(fluid ? e.of[FLUID].kinetic : e.of[SOLID].kinetic, each, TOLERANCE * each);
    cr_expect_float_eq(fluid ? e.of[FLUID].strain : e.of[SOLID].strain, each, TOLERANCE * each);
    cr_expect_eq(fluid ? e.of[SOLID].kinetic + e.of[SOLID].strain : e.of[FLUID].kinetic + e.of[FLUID].strain, 0);
    scene_destroy(s);
  }
}
