/* The keys for Q and anisotropy, as they reach the solver. */
#include "netcdf_maker.h"
#include "support.h"

#include "physics/anisotropy.h"
#include "physics/attenuation.h"

#include <complex.h>

EarthSuite(rock);

#define LAYER "{group: 1, top: 0, size: 2000}"
#define SOLID "rho: 2600, vp: 4000, vs: 2000"

static const material *first_cell(const char *keys, const char *more, const model **out) {
  *out = load_model(LAYER, formatted("{group: 1, %s}", keys), more);
  cr_assert_not_null(*out, "%s: %s", keys, message());
  return &(*out)->problem.materials[0];
}

/* The phase speed at 1 Hz over the unrelaxed speed, by the law in attenuation.h. */
static double slowing(const model *m, const material *cell, bool shear) {
  const attenuation *a = &m->attenuation;
  const relaxation_weights w = attenuation_weights(a, cell);
  const double deviator = shear ? 1 : 4 * cell->mu / 3 / (cell->lambda + 2 * cell->mu);
  double complex modulus = 1;
  for (int k = 0; k < a->mechanisms; k++)
    modulus -= (deviator * w.shear[k] + (1 - deviator) * w.bulk[k]) * a->omega[k] / (a->omega[k] + 2 * M_PI * I);
  return 1 / creal(1 / csqrt(modulus));
}

Test(rock, q_from_any_source_gives_the_speeds_at_the_reference_frequency) {
  write_text("t.nd", "0 4 2 2.6 80 40\n9 4 2 2.6 80 40\n");
  write_text("high.nd", "0 4 2 2.6 900 500\n9 4 2 2.6 900 500\n");
  static const char *const spellings[] = {SOLID ", qp: 80, qs: 40",
                                          SOLID ", qs_over_vs: 0.02, qp_over_qs: 2",
                                          SOLID ", qs_polynomial: [4, 10, 4], qp: 80",
                                          "table: [{depth: 0, " SOLID ", qp: 80, qs: 40}]",
                                          "file: t.nd",
                                          "file: high.nd, qs_over_vs: 0.02, qp: 80"};
  const model *m = NULL;
  for (int i = 0; i < COUNT_OF(spellings); i++) {
    const material *cell = first_cell(spellings[i], ATTENUATION, &m);
    const speeds s = speeds_of(cell);
    expect_near(s.qp, 80, 1e-9);
    expect_near(s.qs, 40, 1e-9);
    cr_expect_gt(s.vs, 2020);
    expect_near(s.vs * slowing(m, cell, true), 2000, 1e-3);
    expect_near(s.vp * slowing(m, cell, false), 4000, 1e-3);
  }
  const material *water = first_cell("rho: 1000, vp: 1500, vs: 0, qp: 50, qs: 50", ATTENUATION, &m);
  cr_expect(water->qp == 50 && water->qs == 0 && water->mu == 0 && water->lambda > 2.25e9);

  for (int i = 0; i < COUNT_OF(spellings); i++) {
    const material *elastic = first_cell(spellings[i], "attenuation: false", &m);
    cr_expect(!material_attenuates(elastic) && elastic->mu == 2600 * 4e6 && m->attenuation.mechanisms == 0);
  }
  first_cell(SOLID, ATTENUATION, &m);
  cr_expect_eq(m->attenuation.mechanisms, 0);
  expect_contains(message(), "no cell has a Q");
  expect_near(first_cell("file: high.nd, qs: 40", ATTENUATION, &m)->qp, 120, 1e-9);
  expect_contains(message(), "cells qp would make compression gain energy");
  expect_near(first_cell(SOLID ", qp: 120.5, qs: 40", ATTENUATION, &m)->qp, 120, 1e-9);
}

#define PULSE(sigma)                                                                                                   \
  "sources: [{position: [30, 70, -900], force: [0, 0, 1], time_function: {gaussian: {center: 0, sigma: " #sigma "}}}]"

/* By the law in attenuation.h. */
static double complex shear_modulus_at(const model *m, double frequency) {
  const attenuation *a = &m->attenuation;
  const relaxation_weights w = attenuation_weights(a, m->problem.materials);
  double complex modulus = 1;
  for (int l = 0; l < a->mechanisms; l++)
    modulus -= w.shear[l] * a->omega[l] / (a->omega[l] + 2 * M_PI * I * frequency);
  return m->problem.materials->mu * modulus;
}

static double qs_at(const model *m, double frequency) {
  return creal(shear_modulus_at(m, frequency)) / cimag(shear_modulus_at(m, frequency));
}

/* A Gaussian's spectrum falls to a twentieth at 0.39 / sigma. These cells resolve about 0.1 Hz. */
Test(rock, q_needs_no_band) {
  write_text("t.nd", "0 4 2 2.6 80 40\n");
  static const struct {
    const char *keys, *more;
    double low, high;
  } cases[] = {{"file: t.nd", PULSE(2), 0.004, 0.19},
               {"file: t.nd", PULSE(200), 0.00004, 0.0019},
               {"file: t.nd", PULSE(0.001), 0.004, 1},
               {SOLID ", qp: 80, qs: 40", "", 0.004, 0.1},
               {"table: [{depth: 0, " SOLID ", qp: 80, qs: 40}]", "attenuation: {mechanisms: 5}", 0.004, 0.1}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const model *m =
        load_model("{group: 1, top: 0, size: 1000}", formatted("{group: 1, %s}", cases[i].keys), cases[i].more);
    cr_assert_not_null(m, "%s", message());
    for (int k = 0; k <= 10; k++)
      expect_near(qs_at(m, cases[i].low * pow(cases[i].high / cases[i].low, k / 10.0)), 40, 2);
  }
}

/* At a constant Q the speed is the one at 1 Hz times f^(atan(1 / Q) / pi): Kjartansson (1979). */
Test(rock, speeds_do_not_depend_on_the_band) {
  static const struct {
    const char *more;
    double frequency;
  } cases[] = {{PULSE(2), 0.05}, {PULSE(200), 0.001}, {"attenuation: {band: [100, 10000]}", 1000}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const model *m =
        load_model("{group: 1, top: 0, size: 1000}", "{group: 1, " SOLID ", qp: 80, qs: 40}", cases[i].more);
    cr_assert_not_null(m, "%s", message());
    const double speed = 1 / creal(csqrt(2600 / shear_modulus_at(m, cases[i].frequency)));
    expect_near(speed, 2000 * pow(cases[i].frequency, atan(1 / 40.0) / M_PI), 2);
    material given = m->problem.materials[0];
    attenuation_relax(&m->attenuation, &given);
    expect_near(speeds_of(&given).vp, 4000, 1e-6);
    expect_near(speeds_of(&given).vs, 2000, 1e-6);
  }
}

Test(rock, the_mechanisms_follow_the_band_and_the_lowest_q) {
  static const char *const bands[] = {PULSE(2), PULSE(0.001), "attenuation: {band: [0.001, 100]}"};
  static const double qs[] = {3, 5, 20, 1000};
  const model *m = NULL;
  for (int i = 0; i < COUNT_OF(bands) * COUNT_OF(qs); i++) {
    first_cell(formatted(SOLID ", qp_over_qs: 3, qs: %g", qs[i % COUNT_OF(qs)]), bands[i / COUNT_OF(qs)], &m);
    cr_expect_null(strstr(message(), "Q is off"), "case %d", i);
    const double q = qs[i % COUNT_OF(qs)], *band = m->attenuation.band;
    for (int k = 0; k <= 20; k++) expect_near(qs_at(m, band[0] * pow(band[1] / band[0], k / 20.0)), q, 0.05 * q);
  }
  first_cell(SOLID ", qp: 80, qs: 40", ATTENUATION, &m);
  cr_expect_eq(m->attenuation.mechanisms, 3);
}

/* With vp = 2 vs, no loss in compression makes qp = 3 qs. */
Test(rock, a_file_with_one_q_has_its_loss_in_shear) {
  const model *m = NULL;
  for (int shear = 0; shear < 2; shear++) {
    write_text("t", shear ? "depth Qmu\n0 40\n" : "depth Qp\n0 120\n");
    const material *cell = first_cell(SOLID ", file: t", "", &m);
    expect_near(cell->qp, 120, 1e-9);
    expect_near(cell->qs, 40, 1e-9);
    expect_contains(message(), "all loss is taken to be in shear");
  }
}

/* Such rows name no version, so they get the defaults of the first. */
Test(rock, a_stored_run_of_version_1_stays_without_q) {
  for (int shear = 0; shear < 2; shear++) {
    make_cell_file("m.h5", 48, (const char *const[]){"rho", "vp", "vs", shear ? "qs" : "qp", NULL},
                   (const double[]){2600, 4000, 2000, 50});
    const model *m = load_cell_file("m.h5");
    cr_assert_not_null(m, "%s", message());
    cr_expect(m->problem.materials[47].mu == 2600 * 4e6 && !material_attenuates(&m->problem.materials[47]));
    expect_contains(message(), "its Q is left out");
  }
}

static double speed_along(const material *m, double x, double y, double z, int wave) {
  return material_waves(m, (const double[]){x, y, z}).speed[wave];
}

Test(rock, constants_are_in_voigts_order_and_thomsens_axis_is_normal_to_the_bedding) {
  static const char *const orthorhombic[] = {
      "{c11: 72e9, c22: 50e9, c33: 32e9, c44: 2e9, c55: 8e9, c66: 18e9, c12: 5e9, c13: 6e9, c23: 7e9}",
      "[72e9, 5e9, 6e9, 0, 0, 0, 50e9, 7e9, 0, 0, 0, 32e9, 0, 0, 0, 2e9, 0, 0, 8e9, 0, 18e9]"};
  const model *m = NULL;
  for (int i = 0; i < 2; i++) {
    const material *cell = first_cell(formatted("rho: 2000, stiffness: %s", orthorhombic[i]), "", &m);
    expect_near(speed_along(cell, 1, 0, 0, 0), 6000, 1e-6);
    expect_near(speed_along(cell, 1, 0, 0, 1), 3000, 1e-6);
    expect_near(speed_along(cell, 1, 0, 0, 2), 2000, 1e-6);
    expect_near(speed_along(cell, 0, 0, 1, 2), 1000, 1e-6);
    cr_expect_eq(cell->stiffness[SXX * VX + SZZ], 6e9);
  }
#define SHALE SOLID ", thomsen: {epsilon: 0.22, delta: 0.1, gamma: 0.105, dip: 30, azimuth: 90}"
  const material *shale = first_cell(SHALE, "", &m);
  expect_near(speed_along(shale, 0.5, 0, sqrt(0.75), 0), 4000, 1e-6);
  expect_near(speed_along(shale, 0, 1, 0, 0), 4800, 1e-6);
  expect_near(speed_along(shale, 0, 1, 0, 1), 2200, 1e-6);
  const double lambda = shale->lambda;

  shale = first_cell(SHALE ", qs: 30", ATTENUATION, &m);
  cr_expect(shale->qp == 30 && shale->qs == 30);
  expect_near(speed_along(shale, 0, 1, 0, 0) * slowing(m, shale, false), 4800, 1e-3);
  expect_near(sqrt(shale->lambda / lambda) * slowing(m, shale, false), 1, 1e-6);
}

Test(rock, refusals) {
  static const char *const cases[][3] = {
      {SOLID ", qs: 40", ATTENUATION, "qs and no qp"},
      {SOLID ", qp: 40", ATTENUATION, "qp and no qs"},
      {SOLID ", qp: 130, qs: 40", ATTENUATION, "give at most 3/4 (vp / vs)^2 qs = 120"},
      {SOLID ", qp: 0.02, qs: 0.01", ATTENUATION, "not 1/Q"},
      {SOLID ", qs_polynomial: [0, 0.05], qp_over_qs: 2", ATTENUATION, "qs_polynomial: a Q of 0.1"},
      {SOLID ", qs: 40, qs_over_vs: 0.05", ATTENUATION, "either qs or qs_over_vs"},
      {SHALE ", qp: 80, qs: 40", ATTENUATION, "one Q serves all"},
      {SHALE ", min_vs: 500", "", "cannot go with thomsen"},
      {SOLID ", thomsen: {delta: -0.5}", "", "must be over -0.375"},
      {SOLID ", thomsen: {epsilon: 0.1, gamma: 12}", "", "not positive definite"},
      {"rho: 2600, vp: 4, vs: 2, thomsen: {epsilon: 0.1}", "", "not km/s"},
      {"rho: 2000, stiffness: {c11: 5e9, c22: 5e9, c33: 5e9, c44: 1e9, c55: 1e9, c66: 1e9, c12: 6e9}", "",
       "not positive definite"},
      {"rho: 2000, stiffness: {c11: 50, c22: 50, c33: 50, c44: 10, c55: 10, c66: 10}", "", "in Pa, not GPa"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++)
    expect_refusal(load_model(LAYER, formatted("{group: 1, %s}", cases[i][0]), cases[i][1]), cases[i][2]);
}
