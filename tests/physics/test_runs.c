/* The keys `attenuation`, `sponge` and `initial`, as a user meets them. */
#include "../support/program.h"

#include <math.h>

ScratchSuite(physics_runs);

#define STUDY "'" SOURCE_DIR "/configs/convergence.yaml' --output out "
#define TINY STUDY "--set order=2 --set mesh.box.layers.0.size=500 "
#define OPEN "--set 'boundaries={top: free_surface}' "
#define LOSSY                                                                                                          \
  "--set materials.0.qp=40 --set materials.0.qs=20 --set 'attenuation={band: [0.3, 30], reference_frequency: 3}' "
#define PULSE "--set 'initial={gaussian: {center: [500, 500, 500], sigma: 60}}' "

static const char *error_of(const char *before, const char *arguments) {
  const outcome o = run_after(before, arguments);
  cr_assert_eq(o.status, 0, "%s", o.err);
  const char *error = strstr(read_text("out/summary.json"), "\"error\"");
  cr_assert_not_null(error);
  return error;
}

Test(physics_runs, the_convergence_study_shows_the_order) {
  const char *coarse = error_of("", STUDY "--set end_time=0.04");
  const char *fine = error_of("", STUDY "--set end_time=0.04 --set mesh.box.layers.0.size=200");
  cr_expect(json_number(fine, "time") >= 0.04 && json_number(fine, "time") < 0.042);
  for (int i = 0; i < 2; i++) {
    const char *part = i == 0 ? "stress" : "velocity";
    const double order = log(json_number(coarse, part) / json_number(fine, part)) / log(250.0 / 200);
    cr_expect_lt(fabs(order - 4), 0.5, "%s: %g", part, order);
  }
}

Test(physics_runs, waves_with_q_are_near_their_exact_solution_with_the_same_bits_on_any_ranks) {
  const char *arguments = STUDY LOSSY "--set end_time=0.05", *alone = error_of("", arguments);
  cr_expect_lt(fmax(json_number(alone, "stress"), json_number(alone, "velocity")), 0.02);
  if (MPIRUN[0] == '\0') return;
  const char *shared = error_of(MPIRUN " 3", arguments);
  cr_expect(json_number(alone, "stress") == json_number(shared, "stress"));
  cr_expect(json_number(alone, "velocity") == json_number(shared, "velocity"));
}

Test(physics_runs, a_pulse_is_near_its_exact_solution) {
  const char *error = error_of("", STUDY OPEN PULSE "--set mesh.box.layers.0.size=125 --set end_time=0.015");
  cr_expect_lt(fmax(json_number(error, "stress"), json_number(error, "velocity")), 0.05);
}

Test(physics_runs, say_when_there_is_no_exact_solution) {
  const char *const cases[][2] = {
      {OPEN, "need periodic boundaries"},
      {OPEN "--set sponge.thickness=400", "there is a sponge"},
      {"--set 'initial.plane_waves.0={wave: p, direction: [1, 0, 0], wavelength: 300}'", "whole number of cycles"},
      {PULSE, "7 sigma of a boundary"},
      {PULSE LOSSY, "without Q"},
      {"--set 'mesh.box.layers.1={group: 2, top: 500, size: 500}' --set 'materials.1={group: 2, rho: 1000, vp: 1500, "
       "vs: 0}'",
       "not the same in all cells"},
      {"--set 'sources.0={position: [1, 2, 3], force: [1, 0, 0], time_function: {gaussian: {center: 1, sigma: 0.2}}}'",
       "there are sources"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    expect_contains(run_well(formatted(TINY "%s", cases[i][0])).err, cases[i][1]);
    const char *summary = read_text("out/summary.json");
    expect_contains(summary, "\"error\": null");
    expect_contains(summary, cases[i][1]);
  }
}

Test(physics_runs, report_the_fit_and_doubt_a_poor_one) {
  const char *said = run_well(TINY LOSSY).err;
  expect_contains(said, "20 or more in 48 cells; 3 mechanisms fit it to within 3.");
  cr_expect_null(strstr(said, "attenuation"), "%s", said);
  said = run_well(TINY LOSSY "--set attenuation.mechanisms=2").err;
  expect_contains(said, "Q is off by up to 1");
}

Test(physics_runs, a_sponge_lies_on_the_chosen_sides_and_warns_of_points_in_it) {
  const char *arguments =
      STUDY OPEN "--set order=2 --set 'sponge={thickness: 250, sides: [west, bottom]}' "
                 "--set 'receivers={interval: 0.01, points: {a: [70, 510, 620], b: [900, 510, 620]}}'";
  const char *said = run_well(arguments).err, *record = read_text("out/receivers/a.csv");
  expect_contains(said, "sponge     168 cells"); /* 16 + 16 - 4 bricks. */
  expect_contains(said, "holds 1 receiver, at (70, 510, 620)");
  if (MPIRUN[0] == '\0') return;
  expect_contains(run_after(MPIRUN " 3", arguments).err, "holds 1 receiver, at (70, 510, 620)");
  cr_expect_str_eq(read_text("out/receivers/a.csv"), record);
}

Test(physics_runs, the_loh3_benchmark_has_qs_that_can_be_met) {
  const outcome o = run_well("'" SOURCE_DIR "/configs/loh3.yaml' --output out --check --set order=4");
  expect_contains(o.out, "Q          40 or more");
  cr_expect(strstr(o.err, "materials") == NULL && strstr(o.err, "attenuation") == NULL, "%s", o.err);
}

Test(physics_runs, refuse_what_makes_no_sense) {
  const char *const cases[][2] = {
      {LOSSY "--set 'attenuation.band=[10, 0.1]'", "the lower one first"},
      {LOSSY "--set 'attenuation.band=[1e-5, 100]'", "more than 6 decades"},
      {LOSSY "--set attenuation.mechanisms=9", "mechanisms"},
      {"--set sponge.thickness=300", "no absorbing faces"},
      {OPEN "--set 'sponge={thickness: 300, sides: [top]}'", "the top side has no absorbing faces"},
      {OPEN "--set 'sponge={thickness: 300, sides: []}'", "is empty"},
      {OPEN "--set sponge.thickness=2", "reaches the center of no cell"},
      {"--set 'initial={}'", "give plane_waves, a gaussian, or both"},
      {"--set 'initial.plane_waves.0.cycles=[0, 0, 0]'", "points nowhere"},
      {"--set initial.plane_waves.0.wavelength=100", "either cycles, or direction and wavelength"},
      {"--set materials.0.vs=0", "a fluid carries no S waves"},
      {PULSE "--set initial.gaussian.center.2=-500", "outside the mesh"}};
  for (int i = 0; i < COUNT_OF(cases); i++) expect_refusal(formatted(TINY "%s", cases[i][0]), cases[i][1]);
  cr_expect_not(exists("out"));
}
