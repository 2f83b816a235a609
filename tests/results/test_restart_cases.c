/* What --restart does when the folder, the config or the disk is not as the run left it. */
#include "runs.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

ScratchSuite(restart_cases);

/* A run this short takes fewer clusters than a long one. */
Test(restart_cases, keeps_the_time_steps_when_the_new_end_time_would_change_them) {
  run_well(everything("out", "--set end_time=0.3 --set checkpoint.at_end=true --set time_stepping.clusters=null"));
  const char *before = read_text("out/summary.json");
  expect_contains(run_well(everything("out", "--restart --set time_stepping.clusters=null")).err,
                  "its time steps are kept");
  cr_expect_eq(json_number(read_text("out/summary.json"), "lts_speedup"), json_number(before, "lts_speedup"));
  run_well("out/as_run/config.yaml --output again");
  cr_expect_eq(system(SAME_RESULTS "again out"), 0);
  expect_refusal(everything("out", "--restart --set end_time=2 --set time_stepping.cfl=0.1"),
                 "do not suit this config");
}

#define GRADED                                                                                                         \
  "--set 'materials.0={group: 1, interpolation: linear, table: [{depth: 0, rho: 2500, vp: 2800, vs: 1500, qs: 40, "    \
  "qp: 80}, {depth: 2000, rho: 2500, vp: 4000, vs: 2000, qs: 40, qp: 80}]}' "

/* Most of the slower rock would move up by one. */
Test(restart_cases, keeps_each_cell_in_its_cluster_when_the_cfl_would_allow_a_coarser_one) {
  run_well(everything("long", GRADED));
  run_well(everything("out", GRADED SHORT));
  expect_contains(run_well(everything("out", GRADED "--restart --set time_stepping.cfl=0.9")).err,
                  "its time steps are kept");
  cr_expect_eq(system(SAME_RESULTS "long out"), 0);
}

Test(restart_cases, starts_from_zero_without_a_checkpoint_and_leaves_a_finished_run_alone) {
  run_well(everything("out", "--set end_time=0.1"));
  const outcome o = run_well(everything("out", SHORT "--restart"));
  expect_contains(o.err, "from t = 0, since there is no out/checkpoint.h5");
  expect_contains(o.err, "moved to out/previous/1");
  cr_assert_eq(system("cp -r out copy"), 0);
  expect_contains(run_well(everything("out", SHORT "--restart")).err, "an earlier run has reached end_time");
  cr_expect_eq(system("diff -rq out copy"), 0);
}

Test(restart_cases, names_what_differs_and_changes_nothing) {
  static const char *const cases[][2] = {
      {"order=4", "with order 2, not 4"},
      {"precision=single", "with double precision"},
      {"mesh.box.layers.1.size=500", "another mesh"},
      {"mesh.box.bottom=-2001", "another mesh"},
      {"boundaries.top=free_surface", "other boundaries"},
      {"materials.0.rho=2500.01", "other materials"},
      {"materials.0.qs=41", "other materials"},
      {"materials.0.vs=2000.1", "other materials"},
      {"materials.1.vp=340.01", "other materials"},
      {"attenuation.band.1=11", "other materials or attenuation"},
      {"sources.0.origin_time=2020-01-01T00:00:00", "another origin time"},
      {"sponge.thickness=500", "another sponge"},
      {"'initial.gaussian={center: [0, 0, 0], sigma: 400}'", "another initial field"},
      {"sources.0.time_function.gaussian.center=0.501", "other sources"},
      {"sources.0.moment_tensor.xy=-4e12", "other sources"},
      {"receivers.points.deep.0=-701", "other receivers"},
      {"receivers.interval=0.002", "another receivers.interval"},
      {"'output.seismograms.formats=[csv]'", "output.seismograms"},
      {"'output.volume.variables=[stress]'", "another output.volume"},
      {"output.maps.enabled=false", "output.maps"},
      {"end_time=0.2", "end_time: the checkpoint is at"}};
  run_well(everything("out", SHORT));
  cr_assert_eq(system("cp -r out copy"), 0);
  for (int i = 0; i < COUNT_OF(cases); i++)
    expect_refusal(everything("out", formatted("--restart --set %s", cases[i][0])), cases[i][1]);
  cr_expect_eq(system("diff -rq out copy"), 0);
}

/* Three sub-events in 1601 samples. The middle one lies between two sixteenths of the span wherever it is here. */
static void write_pulse(int middle, double shifted_time) {
  FILE *file = fopen("rate.txt", "w");
  cr_assert_not_null(file);
  for (int i = 0; i <= 1600; i++)
    fprintf(file, "%.4f %d\n", i == 40 ? shifted_time : 0.01 * i, i == 20 || i == middle || i == 1590);
  cr_assert_eq(fclose(file), 0);
}

Test(restart_cases, refuses_any_change_to_a_sampled_pulse) {
  const char *sampled = formatted("--set \"sources.0.time_function={sampled: {file: $PWD/rate.txt}}\" %s", SHORT);
  write_pulse(40, 0.4);
  run_well(everything("out", sampled));
  const char *restart = everything("out", formatted("%s --restart --set end_time=0.7", sampled));
  write_pulse(80, 0.4);
  expect_refusal(restart, "other sources");
  write_pulse(40, 0.403);
  expect_refusal(restart, "other sources");
  write_pulse(40, 0.4);
  run_well(restart);
}

Test(restart_cases, refuses_a_source_on_the_other_side_of_the_ground) {
  const char *blast = "--set 'sources.0={x: 30, y: 70, height: 0, pressure: 1e9, side: fluid, time_function: "
                      "{gaussian: {center: 0.5, sigma: 0.1}}}' " SHORT;
  run_well(everything("out", blast));
  expect_refusal(everything("out", formatted("%s --restart --set end_time=0.7 --set sources.0.side=solid", blast)),
                 "other sources");
}

/* As if a later release, or another machine, had rounded them otherwise. The density crosses the middle between two
 * floats, and the speeds change the time step. */
Test(restart_cases, goes_on_when_numbers_differ_in_their_last_digits) {
  run_well(everything("out", SHORT "--set materials.0.rho=2500.00012207031"));
  const char *nudged = "--restart --set materials.0.rho=2500.00012207032 --set materials.0.vp=4000.0000000001 "
                       "--set materials.0.qs=40.000000000001 --set mesh.box.bottom=-1999.9999999999 "
                       "--set sources.0.time_function.gaussian.center=0.50000000000001 "
                       "--set sources.0.position.0=30.000001 --set receivers.points.deep.0=-700.000001";
  expect_contains(run_well(everything("out", nudged)).err, "from the checkpoint at");
}

static void flip_bit(const char *path, long place) {
  FILE *file = fopen(path, "r+");
  cr_assert(file != NULL && fseek(file, place, SEEK_SET) == 0);
  const int byte = fgetc(file);
  cr_assert(fseek(file, place, SEEK_SET) == 0 && fputc(byte ^ 1, file) != EOF && fclose(file) == 0);
}

Test(restart_cases, refuses_a_damaged_checkpoint_or_missing_results) {
  static const char *const files[] = {"receivers/deep.csv", "receivers/air.p.sac", "receivers.h5",
                                      "energy.csv",         "volume/000001.h5",    "checkpoint.h5"};
  run_well(everything("out", SHORT));
  cr_assert_eq(system("cp -r out copy"), 0);
  struct stat about;
  cr_assert_eq(stat("out/checkpoint.h5", &about), 0);
  const long places[] = {1, 100, about.st_size / 2, about.st_size - 1};
  setenv("LSAN_OPTIONS", "detect_leaks=0", true); /* HDF5 1.10 leaks a header whose checksum is wrong. */
  for (int i = 0; i < COUNT_OF(places); i++) {
    flip_bit("out/checkpoint.h5", places[i]);
    expect_refusal(everything("out", "--restart"), "out/checkpoint.h5: the file is damaged");
    flip_bit("out/checkpoint.h5", places[i]);
  }
  unsetenv("LSAN_OPTIONS");
  for (int i = 0; i < COUNT_OF(files); i++) {
    const char *path = formatted("out/%s", files[i]);
    cr_assert(stat(path, &about) == 0 && truncate(path, about.st_size / 2) == 0);
    expect_refusal(everything("out", "--restart"), path);
    cr_assert_eq(system(formatted("cp copy/%s %s", files[i], path)), 0);
  }
  cr_expect_eq(system("diff -rq out copy"), 0);
}

Test(restart_cases, a_checkpoint_without_room_leaves_the_last_one_whole) {
  const char *lean = "--set 'output={}' --set receivers.interval=0.1";
  run_well(everything("out", formatted(SHORT "%s", lean)));
  cr_assert_eq(system("cp out/checkpoint.h5 ."), 0);
  const outcome o = run_after("ulimit -f 64;", everything("out", formatted("--restart %s", lean)));
  cr_expect_eq(o.status, 1);
  expect_contains(o.err, "out/checkpoint.h5: cannot write: File too large");
  cr_expect(system("cmp checkpoint.h5 out/checkpoint.h5") == 0 && !exists("out/.checkpoint.h5.part"));
  run_well(everything("out", formatted("--restart %s", lean)));
  cr_expect_eq(count_lines(read_text("out/receivers/air.csv")), 12);
}
