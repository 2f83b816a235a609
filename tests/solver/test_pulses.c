/* A plane pulse meets an interface or a boundary head on. Only the incident pulse is there at the start. */
#include "effort.h"
#include "exact_waves.h"
#include "scene.h"

#include <math.h>

/* In seconds of travel: the pulse's width, how far it starts from z = 0, each layer's thickness, and a brick's. */
static const double SIGMA = 0.1, LEAD = 0.6, LAYER = 1.2;
enum { LAYER_BRICKS = 16 };

typedef struct column {
  const scene *scene;
  material near, far;
  int direction; /* Of the incident pulse along z. */
  wave_kind kind;
  double reflected, transmitted; /* The ratios of velocity to the incident pulse's. */
  double time;
} column;

static double speed(material m, wave_kind kind) { return kind == WAVE_P || m.mu == 0 ? p_speed(m) : s_speed(m); }

static double impedance(material m, wave_kind kind) {
  return sqrt(m.rho * (kind == WAVE_P ? m.lambda + 2 * m.mu : m.mu));
}

static void add_pulse(const column *c, material m, int direction, double amplitude, double z,
                      double values[COMPONENTS]) {
  if (amplitude == 0) return;
  const plane_wave w = wave_along(m, c->kind, (double[]){0, 0, direction});
  const double delay = (c->time - LEAD - direction * z / speed(m, c->kind)) / SIGMA;
  const double polarity = creal(w.shape[VX] + w.shape[VY] + w.shape[VZ]);
  for (int k = 0; k < COMPONENTS; k++) values[k] += amplitude * polarity * creal(w.shape[k]) * exp(-delay * delay / 2);
}

static void evaluate(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  const column *c = context;
  for (int k = 0; k < COMPONENTS; k++) values[k] = 0;
  if (c->scene->materials[cell].rho != c->near.rho) {
    add_pulse(c, c->far, c->direction, c->transmitted, position[2], values);
    return;
  }
  add_pulse(c, c->near, c->direction, 1, position[2], values);
  add_pulse(c, c->near, -c->direction, c->reflected, position[2], values);
}

/* Runs until the pulse is as far past z = 0 as it started before it. Returns the share of its energy that is left. */
static double run(column *c, boundary end, scene **out) {
  const material below = c->direction > 0 ? c->near : c->far, above = c->direction > 0 ? c->far : c->near;
  axis z = axis_even(LAYER_BRICKS, -LAYER * speed(below, c->kind), 0);
  if (above.rho > 0) axis_extend(&z, LAYER_BRICKS, LAYER * speed(above, c->kind));
  const axis across = axis_even(1, 0, 300);
  const scene_box box = {{across, across, z}, {below, above}, .bottom = BOUNDARY_ABSORBING, .top = end};
  c->scene = *out = scene_create(&box, effort_order(), 2, 2 * LEAD);
  scene_start(*out, &(field){.size = COMPONENTS, .evaluate = evaluate, .context = c});
  const double start = scene_energy(*out);
  scene_finish(*out);
  c->time = scene_time(*out);
  return scene_energy(*out) / start;
}

/* A density of 0 beyond z = 0 is a free surface. */
static void expect_impedance_law(const char *name, material near, material far, int direction, wave_kind kind) {
  column c = {.near = near, .far = far, .direction = direction, .kind = kind};
  scene *s = NULL;
  const double energy = run(&c, far.rho > 0 ? BOUNDARY_ABSORBING : BOUNDARY_FREE_SURFACE, &s);
  const double own = impedance(near, kind), other = impedance(far, kind);
  c.reflected = (own - other) / (own + other);
  c.transmitted = other > 0 ? 1 + c.reflected : 0;
  const double up = direction * HUGE_VAL, tolerance = THOROUGH ? 5e-5 : 3e-3;
  double off = misfit_worst(
      scene_misfit(s, (field){.size = COMPONENTS, .evaluate = evaluate, .context = &c}, fmin(0, -up), fmax(0, -up)));
  if (other > 0)
    off = worse(off, misfit_worst(scene_misfit(s, (field){.size = COMPONENTS, .evaluate = evaluate, .context = &c},
                                               fmin(0, up), fmax(0, up))));
  cr_log_info("%s, head on: reflected %.6g and transmitted %.6g to within %.1e; energy changed by %.1e", name,
              c.reflected, c.transmitted, off, energy - 1);
  cr_expect_lt(off, tolerance, "%s", name);
  cr_expect_float_eq(energy, 1, tolerance, "%s", name);
  scene_destroy(s);
}

Test(pulses, a_fluid_solid_interface_reflects_and_transmits_by_impedance) {
  expect_impedance_law("P from water into rock", WATER, ROCK, -1, WAVE_P);
  expect_impedance_law("P from rock into water", ROCK, WATER, 1, WAVE_P);
  expect_impedance_law("P from air into rock", AIR, ROCK, -1, WAVE_P);
  expect_impedance_law("P from rock into air", ROCK, AIR, 1, WAVE_P);
  expect_impedance_law("S from rock into water", ROCK, WATER, 1, WAVE_SV);
}

Test(pulses, so_does_an_interface_of_two_solids_or_two_fluids) {
  expect_impedance_law("S from rock into sediment", ROCK, SEDIMENT, 1, WAVE_SH);
  expect_impedance_law("P from water into air", WATER, AIR, 1, WAVE_P);
}

Test(pulses, a_free_surface_reflects_everything) {
  expect_impedance_law("P at rock's free surface", ROCK, (material){0}, 1, WAVE_P);
  expect_impedance_law("S at rock's free surface", ROCK, (material){0}, 1, WAVE_SH);
  expect_impedance_law("P at water's free surface", WATER, (material){0}, 1, WAVE_P);
}

static void expect_absorbed(const char *name, material m, wave_kind kind) {
  scene *s = NULL;
  const double left = sqrt(run(&(column){.near = m, .direction = 1, .kind = kind}, BOUNDARY_ABSORBING, &s));
  cr_log_info("%s at an absorbing boundary, head on: %.1e of the amplitude is left", name, left);
  cr_expect_lt(left, THOROUGH ? 5e-5 : 3e-3, "%s", name);
  scene_destroy(s);
}

Test(pulses, an_absorbing_boundary_reflects_nothing) {
  expect_absorbed("P in rock", ROCK, WAVE_P);
  expect_absorbed("S in rock", ROCK, WAVE_SV);
  expect_absorbed("P in water", WATER, WAVE_P);
}
