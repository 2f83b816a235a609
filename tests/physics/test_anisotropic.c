/* Waves in anisotropic solids: alone in a periodic cube, and at an interface. */
#include "../solver/effort.h"
#include "../solver/scene.h"
#include "base/vector.h"
#include "crystals.h"
#include "physics/attenuation.h"
#include "physics/exact.h"

static const double SIDE = 1000;

/* After a quarter of a period of the slowest wave, with two clusters. */
static misfit cross_cube(material m, attenuation a, exact_wave_kind kind, int order, int cuts) {
  axis x = axis_even(cuts, 0, 0.055 * SIDE);
  axis_extend(&x, 4 * cuts, SIDE);
  const axis even = axis_even(4 * cuts, 0, SIDE);
  scene *s =
      scene_create(&(scene_box){.axes = {x, even, even}, .media = {m, m}}, order, 2, SIDE / sqrt(3) / s_speed(m) / 4);
  s->problem.stepping.clusters = 2;
  use_attenuation(&s->problem, &s->terms, a);
  const double k = 2 * M_PI / SIDE;
  exact_solution e = {.wave_count = 1, .waves = {{kind, {k, -k, k}, 1, 0}}};
  exact_prepare(&e, &s->problem);
  const field exact = exact_field(&e);
  scene_start(s, NULL);
  MUST(exact_start(&e, s->solver, &err));
  cr_assert_eq(scene_clusters(s)->count, 2);
  scene_finish(s);
  e.time = scene_time(s);
  const misfit result = scene_misfit(s, exact, 0, SIDE);
  scene_destroy(s);
  return result;
}

static void expect_design_order(const char *name, material m, attenuation a, exact_wave_kind kind, int order) {
  const int cuts = order == 2 ? 2 : 1;
  const misfit coarse = cross_cube(m, a, kind, order, cuts), fine = cross_cube(m, a, kind, order, cuts + 1);
  const double stress = log(misfit_stress(coarse) / misfit_stress(fine)) / log(1 + 1.0 / cuts);
  const double velocity = log(misfit_velocity(coarse) / misfit_velocity(fine)) / log(1 + 1.0 / cuts);
  cr_log_info("%s, order %d: converges at %.2f (stress) and %.2f (velocity), to %.1e", name, order, stress, velocity,
              misfit_worst(fine));
  cr_expect(fabs(stress - order) <= 0.5 && fabs(velocity - order) <= 0.5, "%s at order %d", name, order);
}

static void expect_design_orders(const char *name, exact_wave_kind kind) {
  unsigned short state[3] = {1, 2, 3};
  crystal storage;
  const material m = random_crystal(state, &storage);
  for (int order = THOROUGH ? MIN_ORDER : 4; order <= MAX_ORDER; order++)
    if (effort_covers(order)) expect_design_order(name, m, (attenuation){0}, kind, order);
}

Test(anisotropic, qp_converges) { expect_design_orders("qP", EXACT_P); }
Test(anisotropic, qsv_converges) { expect_design_orders("qSV", EXACT_SV); }
Test(anisotropic, qsh_converges) { expect_design_orders("qSH", EXACT_SH); }

/* At order 4 the error of the splitting is still below that in space. */
Test(anisotropic, converges_with_q) {
  const attenuation a = attenuation_over(0.3, 30, 3, 3);
  crystal storage;
  expect_design_order("qSV with Q", with_q(&a, tilted_shale(&storage), 20, 20, &storage), a, EXACT_SV, 4);
}

/* A pulse that goes up or down: its velocity is `motion` times a Gaussian of t - z / speed. */
typedef struct pulse {
  double speed, motion[3];
} pulse;

typedef struct column {
  material media[2];
  pulse incident, leaving[2][3]; /* Below and above. */
  double time;
} column;

static const double SIGMA = 0.1, ARRIVAL = 0.55;

static void add_pulse(const material *m, const pulse *p, double z, double time, double values[COMPONENTS]) {
  if (p->speed == 0) return;
  const double shape = exp(-pow((time - ARRIVAL - z / p->speed) / SIGMA, 2) / 2);
  double gradient[3][3] = {{0}}, stress[VX];
  for (int i = 0; i < 3; i++) gradient[i][2] = -shape * p->motion[i] / p->speed;
  general_hooke(m, gradient, stress);
  for (int k = 0; k < COMPONENTS; k++) values[k] += k < VX ? stress[k] : shape * p->motion[k - VX];
}

static void evaluate(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  (void)cell;
  const column *c = context;
  const int side = position[2] > 0;
  for (int k = 0; k < COMPONENTS; k++) values[k] = 0;
  if (side == 0) add_pulse(&c->media[0], &c->incident, position[2], c->time, values);
  for (int k = 0; k < 3 && c->time > 0; k++)
    add_pulse(&c->media[side], &c->leaving[side][k], position[2], c->time, values);
}

/* Traction is continuous if (Z1 + Z2) v = 2 Z1 v_incident, where v is the velocity below the interface, and Z is the
 * sum of rho speed p p' over a side's waves. */
static void scatter(column *c) {
  const plane_waves waves[2] = {material_waves(&c->media[0], (double[]){0, 0, 1}),
                                material_waves(&c->media[1], (double[]){0, 0, 1})};
  double sum[3][3] = {{0}}, minors[3][3], v[3], reflected[3];
  for (int n = 0; n < 6; n++) {
    const double *p = waves[n / 3].polarization[n % 3];
    for (int i = 0; i < 9; i++)
      sum[i / 3][i % 3] += c->media[n / 3].rho * waves[n / 3].speed[n % 3] * p[i / 3] * p[i % 3];
  }
  c->incident.speed = waves[0].speed[0];
  for (int i = 0; i < 3; i++) c->incident.motion[i] = waves[0].polarization[0][i];
  for (int i = 0; i < 3; i++) {
    vector_cross(sum[(i + 1) % 3], sum[(i + 2) % 3], minors[i]);
    v[i] = 2 * c->media[0].rho * c->incident.speed * vector_dot(minors[i], c->incident.motion) /
           vector_dot(minors[i], sum[i]);
  }
  vector_difference(v, c->incident.motion, reflected);
  for (int n = 0; n < 6; n++) {
    const int side = n / 3;
    const double *p = waves[side].polarization[n % 3], share = vector_dot(p, side ? v : reflected);
    c->leaving[side][n % 3] =
        (pulse){(side ? 1 : -1) * waves[side].speed[n % 3], {share * p[0], share * p[1], share * p[2]}};
  }
}

static void expect_scattering(const char *name, material above) {
  crystal storage;
  column c = {.media = {tilted_shale(&storage), above}};
  scatter(&c);
  const double depth = 2.2 * ARRIVAL * c.incident.speed, height = 2.2 * ARRIVAL * p_speed(above);
  axis z = axis_even(24, -depth, 0);
  axis_extend(&z, 1, height / 100);
  axis_extend(&z, above.mu > 0 ? 30 : 20, height);
  const axis across = axis_even(1, 0, 200);
  const scene_box box = {{across, across, z}, {c.media[0], above}, BOUNDARY_NONE,
                         BOUNDARY_ABSORBING,  BOUNDARY_ABSORBING,  NULL};
  scene *s = scene_create(&box, effort_order(), 2, 2 * ARRIVAL);
  const field exact = {.size = COMPONENTS, .evaluate = evaluate, .context = &c};
  scene_start(s, &exact);
  cr_assert_gt(scene_clusters(s)->count, 1);
  scene_finish(s);
  c.time = scene_time(s);
  const double back = misfit_worst(scene_misfit(s, exact, -depth, 0)),
               through = misfit_worst(scene_misfit(s, exact, 0, height));
  cr_log_info("qP from shale into %s: reflected waves off by %.1e, transmitted by %.1e", name, back, through);
  cr_expect_lt(worse(back, through), THOROUGH ? 2e-6 : 5e-4, "%s", name);
  scene_destroy(s);
}

Test(anisotropic, meets_other_materials) {
  unsigned short state[3] = {1, 2, 3};
  crystal storage;
  expect_scattering("sediment", SEDIMENT);
  expect_scattering("water", WATER);
  expect_scattering("a crystal", random_crystal(state, &storage));
}
