/* Checks the exact solutions themselves, with no solver: against the equations and against textbook formulas. */
#include "exact_source.h"
#include "exact_waves.h"
#include "misfit.h"

#include <criterion/criterion.h>
#include <math.h>

typedef struct solution {
  material medium;
  const wave_set *waves; /* Or else the source. */
  const point_source *source;
} solution;

static void evaluate(solution s, const double event[4], double values[COMPONENTS]) {
  if (s.waves != NULL) waves_evaluate(s.waves, event, event[3], values);
  if (s.waves == NULL) full_space_field(s.medium, s.source, event, event[3], values);
}

/* How far the rates of change are from Hooke's and Newton's laws, by central differences along x, y, z and t. */
static double residual(solution s) {
  misfit m = {0};
  for (int k = 0; k < 40; k++) {
    double slope[4][COMPONENTS], gradient[3][3], law[COMPONENTS] = {0};
    for (int axis = 0; axis < 4; axis++) {
      const double h = axis < 3 ? 0.02 : 2e-5;
      double event[4] = {310, -170, 240, 0.02 * k}, ahead[COMPONENTS], behind[COMPONENTS];
      event[axis] += h;
      evaluate(s, event, ahead);
      event[axis] -= 2 * h;
      evaluate(s, event, behind);
      for (int u = 0; u < COMPONENTS; u++) slope[axis][u] = (ahead[u] - behind[u]) / (2 * h);
    }
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++) {
        gradient[i][j] = slope[j][VX + i];
        law[VX + i] += slope[j][STRESS_OF[i][j]] / s.medium.rho;
      }
    hooke(s.medium, gradient, law);
    misfit_add(&m, slope[3], law, 1);
  }
  return misfit_worst(m);
}

Test(exact, plane_waves_obey_the_equations) {
  const double wave_vector[3] = {0.003, -0.002, 0.004};
  for (int kind = WAVE_P; kind <= WAVE_SH; kind++) {
    const wave_set set = {1, {wave_along(ROCK, (wave_kind)kind, wave_vector)}};
    cr_expect_lt(residual((solution){ROCK, .waves = &set}), 1e-6);
    cr_expect_gt(residual((solution){SEDIMENT, .waves = &set}), 0.1);
  }
}

Test(exact, scattered_waves_obey_the_equations_and_the_interface_conditions) {
  const material above[] = {WATER, SEDIMENT, {.rho = 0}};
  for (int i = 0; i < 3 * 3 * 4; i++) {
    const int arrival = i / 3 % 3, step = i / 9;
    const incidence in = {{ROCK, above[i % 3]}, arrival == 2, arrival == 1 ? WAVE_SV : WAVE_P, 5 + 20 * step};
    if (in.media[in.from].rho == 0) continue;
    wave_set sides[2];
    waves_scatter(&in, 10, sides);
    double at[2][COMPONENTS];
    for (int side = 0; side < 2; side++) {
      if (sides[side].count > 0) cr_expect_lt(residual((solution){in.media[side], .waves = &sides[side]}), 1e-6);
      waves_evaluate(&sides[side], (double[]){70, 20, 0}, 0.4, at[side]);
    }
    cr_expect_lt(hypot(at[0][SZZ] - at[1][SZZ], at[0][SXZ] - at[1][SXZ]), 1e-12 * ROCK.rho * p_speed(ROCK));
    if (in.media[1].rho > 0) cr_expect_float_eq(at[0][VZ], at[1][VZ], 1e-12);
    if (in.media[1].mu > 0) cr_expect_float_eq(at[0][VX], at[1][VX], 1e-12);
  }
}

Test(exact, the_sea_floor_reflects_as_its_impedances_say) {
  for (int degrees = 0; degrees < 90; degrees += 5) {
    const double p = sin(degrees * M_PI / 180) / p_speed(WATER), sin_s = p * s_speed(ROCK), sin_p = p * p_speed(ROCK);
    const double complex cos_s = csqrt(1 - sin_s * sin_s), cos_p = csqrt(1 - sin_p * sin_p);
    const double complex sin_2s = 2 * sin_s * cos_s, cos_2s = 1 - 2 * sin_s * sin_s;
    const double complex solid =
        ROCK.rho * (p_speed(ROCK) / cos_p * cos_2s * cos_2s + s_speed(ROCK) / cos_s * sin_2s * sin_2s);
    const double fluid = WATER.rho * p_speed(WATER) / cos(degrees * M_PI / 180);
    wave_set sides[2];
    waves_scatter(&(incidence){{ROCK, WATER}, 1, WAVE_P, degrees}, 10, sides);
    cr_expect_lt(cabs(sides[1].waves[0].amplitude - (solid - fluid) / (solid + fluid)), 1e-12, "%d degrees", degrees);
  }
}

Test(exact, a_poisson_solids_free_surface_turns_p_wholly_into_s_at_60_degrees) {
  wave_set sides[2];
  waves_scatter(&(incidence){{{.rho = 1, .lambda = 1, .mu = 1}}, 0, WAVE_P, 60}, 10, sides);
  cr_expect_lt(cabs(sides[0].waves[WAVE_P].amplitude), 1e-12);
  cr_expect_float_eq(cabs(sides[0].waves[WAVE_SV].amplitude), 1, 1e-12);
}

static const time_function PULSE = {.kind = TIME_GAUSSIAN, .center = 0.3, .sigma = 0.06};

Test(exact, point_sources_obey_the_equations) {
  const point_source force = {.force = {1, -2, 3}, .time_function = PULSE};
  const point_source moment = {.moment = {1, -2, 4, 3, -1, 2}, .time_function = PULSE};
  const point_source explosion = {.moment = {1, 1, 1}, .time_function = PULSE};
  cr_expect_lt(residual((solution){ROCK, .source = &force}), 1e-5);
  cr_expect_lt(residual((solution){ROCK, .source = &moment}), 1e-5);
  cr_expect_lt(residual((solution){WATER, .source = &force}), 1e-5);
  cr_expect_lt(residual((solution){WATER, .source = &explosion}), 1e-5);
}

Test(exact, the_traction_on_a_small_sphere_balances_the_force) {
  enum { RINGS = 200, SPOKES = 8 };
  const point_source source = {.force = {1, -2, 3},
                               .time_function = {.kind = TIME_GAUSSIAN, .center = 0, .sigma = 0.06}};
  const double radius = 2, peak = 1 / (0.06 * sqrt(2 * M_PI));
  double total[3] = {0};
  for (int ring = 0; ring < RINGS; ring++)
    for (int spoke = 0; spoke < SPOKES; spoke++) {
      const double z = radius * ((2.0 * ring + 1) / RINGS - 1), level = sqrt(radius * radius - z * z);
      const double point[3] = {level * cos(2 * M_PI * spoke / SPOKES), level * sin(2 * M_PI * spoke / SPOKES), z};
      double values[COMPONENTS];
      full_space_field(ROCK, &source, point, 0, values);
      for (int i = 0; i < 9; i++)
        total[i / 3] += values[STRESS_OF[i / 3][i % 3]] * point[i % 3] * 4 * M_PI * radius / (RINGS * SPOKES);
    }
  for (int i = 0; i < 3; i++) cr_expect_float_eq(total[i] / peak, -source.force[i], 1e-3);
}

/* The force is the pulse and so is the moment's rate, so the couples give the rate of the moment's field. */
Test(exact, a_moment_tensor_is_a_sum_of_force_couples) {
  const point_source source = {.moment = {1, -2, 4, 3, -1, 2}, .time_function = PULSE};
  const double arm = 0.1, h = 1e-5;
  misfit m = {0};
  for (int k = 0; k < 40; k++) {
    double couples[COMPONENTS] = {0}, rate[COMPONENTS] = {0}, values[COMPONENTS];
    for (int sign = -1; sign <= 1; sign += 2) {
      full_space_field(ROCK, &source, (double[]){310, -170, 240}, 0.02 * k + sign * h / 2, values);
      for (int u = 0; u < COMPONENTS; u++) rate[u] += sign * values[u] / h;
      for (int j = 0; j < 3; j++) {
        point_source force = {.time_function = PULSE};
        for (int i = 0; i < 3; i++) force.force[i] = sign * source.moment[STRESS_OF[i][j]] / arm;
        double offset[3] = {310, -170, 240};
        offset[j] -= sign * arm / 2;
        full_space_field(ROCK, &force, offset, 0.02 * k, values);
        for (int u = 0; u < COMPONENTS; u++) couples[u] += values[u];
      }
    }
    misfit_add(&m, couples, rate, 1);
  }
  cr_expect_lt(misfit_worst(m), 1e-5);
}
