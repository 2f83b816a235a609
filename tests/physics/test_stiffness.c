/* Stiffnesses, and the speeds and impedances that follow from them. */
#include "base/vector.h"
#include "crystals.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static void random_direction(unsigned short state[3], double n[3]) {
  for (int i = 0; i < 3; i++) n[i] = erand48(state) - 0.5;
  vector_normalize(n);
}

/* Tsvankin's exact forms of the phase speeds, at an angle from the axis. */
static void transverse_speeds(const thomsen *t, double angle, double speeds[3]) {
  const double f = 1 - pow(t->vs / t->vp, 2), s = pow(sin(angle), 2);
  const double root =
      sqrt(pow(1 + 2 * t->epsilon * s / f, 2) - 2 * (t->epsilon - t->delta) * pow(sin(2 * angle), 2) / f);
  const double sv = t->vp * sqrt(1 + t->epsilon * s - f / 2 * (1 + root)), sh = t->vs * sqrt(1 + 2 * t->gamma * s);
  speeds[0] = t->vp * sqrt(1 + t->epsilon * s - f / 2 * (1 - root));
  speeds[1] = fmax(sv, sh);
  speeds[2] = fmin(sv, sh);
}

/* Beds that dip 30 degrees to the east have a normal that leans east. With delta above epsilon, the fastest and the
 * slowest wave both go obliquely. */
Test(stiffness, from_thomsen_has_the_textbook_speeds) {
  const thomsen t = {.vp = 3000, .vs = 1500, .epsilon = 0.05, .delta = 0.25, .gamma = 0.1, .dip = 30, .azimuth = 90};
  const double axis[3] = {0.5, 0, sqrt(0.75)};
  crystal c;
  cr_assert(anisotropy_from_thomsen(2000, &t, c.stiffness));
  const material m = anisotropy_material(2000, c.stiffness);
  unsigned short state[3] = {3, 1, 4};
  double n[3], speeds[3], fastest = 0, slowest = INFINITY;
  for (int trial = 0; trial < 50; trial++) {
    random_direction(state, n);
    transverse_speeds(&t, acos(vector_dot(n, axis)), speeds);
    for (int k = 0; k < 3; k++) cr_assert_lt(fabs(material_waves(&m, n).speed[k] / speeds[k] - 1), 1e-13);
  }
  for (int i = 0; i <= 10000; i++) {
    transverse_speeds(&t, M_PI / 2 * i / 10000, speeds);
    fastest = fmax(fastest, speeds[0]);
    slowest = fmin(slowest, speeds[2]);
  }
  cr_assert(fastest > 1.01 * t.vp * sqrt(1 + 2 * t.epsilon) && slowest < 0.9 * t.vs);
  cr_expect(fabs(p_speed(m) / fastest - 1) < 1e-7 && fabs(s_speed(m) / slowest - 1) < 1e-7);
}

Test(stiffness, that_cannot_be_is_found_out) {
  crystal c;
  cr_expect_not(anisotropy_from_thomsen(2000, &(thomsen){.vp = 3000, .vs = 1500, .delta = -0.38}, c.stiffness));
  cr_expect_not(anisotropy_from_thomsen(2000, &(thomsen){.vp = 1500, .vs = 3000}, c.stiffness));
  cr_assert(anisotropy_from_thomsen(2000, &(thomsen){.vp = 3000, .vs = 1500, .delta = 1, .dip = 20}, c.stiffness));
  cr_expect_not(anisotropy_is_positive_definite(c.stiffness), "c13^2 is above (c11 - c66) c33");
  material_stiffness(&WATER, c.stiffness);
  cr_expect_not(anisotropy_is_positive_definite(c.stiffness));
  material_stiffness(&ROCK, c.stiffness);
  cr_expect(anisotropy_is_positive_definite(c.stiffness));
  c.stiffness[7] = NAN;
  cr_expect_not(anisotropy_is_positive_definite(c.stiffness));
}

Test(stiffness, has_no_wave_faster_or_slower_than_it_says) {
  unsigned short state[3] = {2, 7, 1};
  for (int trial = 0; trial < 20; trial++) {
    crystal c;
    const material m = random_crystal(state, &c);
    double fastest = 0, slowest = INFINITY, n[3];
    for (int i = 0; i < 2000; i++) {
      random_direction(state, n);
      const plane_waves w = material_waves(&m, n);
      fastest = fmax(fastest, w.speed[0] / p_speed(m));
      slowest = fmin(slowest, w.speed[2] / s_speed(m));
    }
    cr_assert(0.998 < fastest && fastest < 1.0001 && 0.9999 < slowest && slowest < 1.005, "%g, %g", fastest, slowest);
  }
}

Test(stiffness, of_an_isotropic_solid_gives_its_speeds_to_rounding) {
  crystal c;
  const material m = as_21_numbers(ROCK, &c);
  cr_expect(fabs(p_speed(m) / 4000 - 1) < 2e-15 && fabs(s_speed(m) / 2200 - 1) < 2e-15);
}

/* A wave's traction is its impedance times its velocity, so Z Z v is rho times the traction of the gradient v n'. */
static void expect_impedance(const material *m, const double n[3]) {
  double z[3][3];
  material_impedance(m, n, z);
  for (int k = 0; k < 3; k++) {
    double gradient[3][3] = {{0}}, stress[VX];
    for (int j = 0; j < 3; j++) gradient[k][j] = n[j];
    general_hooke(m, gradient, stress);
    for (int i = 0; i < 3; i++) {
      const double row[3] = {stress[STRESS_OF[i][0]], stress[STRESS_OF[i][1]], stress[STRESS_OF[i][2]]};
      cr_assert_lt(fabs(vector_dot(z[i], z[k]) / m->rho - vector_dot(row, n)), 1e-13 * (m->lambda + 2 * m->mu));
    }
    cr_assert_geq(z[k][k], 0);
  }
}

static void expect_compliance(const material *m) {
  double gradient[3][3] = {{1, 2, -1}, {0, -3, 4}, {2, 1, 5}}, stress[VX], compliance[STIFFNESS_SIZE];
  general_hooke(m, gradient, stress);
  material_compliance(m, compliance);
  double work = 0, twice_energy = 0;
  for (int i = 0; i < 9; i++) work += stress[STRESS_OF[i / 3][i % 3]] * gradient[i / 3][i % 3];
  for (int i = 0; i < STIFFNESS_SIZE; i++) twice_energy += stress[i / VX] * compliance[i] * stress[i % VX];
  cr_expect_lt(fabs(twice_energy / work - 1), 1e-13);
}

Test(stiffness, gives_the_impedance_and_the_compliance_of_any_material) {
  unsigned short state[3] = {1, 6, 1};
  crystal c[3];
  const material materials[] = {ROCK, WATER, tilted_shale(&c[0]), random_crystal(state, &c[1]),
                                as_21_numbers(ROCK, &c[2])};
  for (int i = 0; i < 5; i++) {
    double n[3] = {0, 0, 1};
    for (int trial = 0; trial < 20; trial++, random_direction(state, n)) expect_impedance(&materials[i], n);
    expect_compliance(&materials[i]);
  }
}
