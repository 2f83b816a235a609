#include "runs.h"

#include "seismograms/records.h"
#include "seismograms/traces.h"

#include <math.h>
#include <stdlib.h>

ScratchSuite(records);

#define NO_FIELDS "--set output.volume=null --set output.surface=null --set output.maps.enabled=false "

static trace trace_in(const char *folder, int row, const char *name) {
  error err;
  const recording everything = recording_of_everything();
  inventory kinds = {0};
  records_list(&everything, &kinds);
  traces *all = NULL;
  trace found = {0};
  cr_assert(traces_open(folder, &kinds, &all, &err) == OK && traces_read(all, row, name, &found, &err) == OK, "%s",
            err.message);
  traces_close(all);
  return found;
}

Test(records, every_format_reads_back_alike_and_no_output_changes_the_solution) {
  run_well(everything("all", "--set precision=single --set checkpoint.interval=0.4"));
  trace full = trace_in("all", 1, "deep");
  cr_assert(full.samples == 251 && full.column[VZ][200] != 0 && full.column[ROTATION][200] != 0);
  for (record_format f = 0; f < FORMATS; f++) {
    const char *name = format_names[f];
    run_well(everything(name, formatted("--set precision=single --set 'output={seismograms: {formats: [%s]}}'", name)));
    cr_expect_eq(exists(formatted("%s/receivers/deep.csv", name)), f == FORMAT_CSV);
    trace plain = trace_in(name, 1, "deep");
    cr_assert(plain.samples == 251 && fabs(plain.interval - 0.004) < 1e-9 && plain.column[DISPLACEMENT] == NULL);
    int wrong = 0;
    for (int i = 0; i < 251 * COMPONENTS; i++) {
      const double expected = full.column[i % COMPONENTS][i / COMPONENTS];
      /* Nine digits and a float round differently. */
      const double allowed = f == FORMAT_CSV ? 1e-7 * fabs(expected) : 0;
      wrong += !(fabs(plain.column[i % COMPONENTS][i / COMPONENTS] - expected) <= allowed);
    }
    cr_expect_eq(wrong, 0, "%s", name);
    cr_expect_float_eq(plain.column[PRESSURE][200], full.column[PRESSURE][200], 1e-5 * fabs(full.column[SXX][200]));
    trace_free(&plain);
  }
  trace_free(&full);
}

static void read_last_row(const char *path, double row[7]) {
  const char *text = read_text(path);
  char *at = memrchr(text, '\n', strlen(text) - 1);
  for (int i = 0; i < 7; i++) row[i] = strtod(at + 1, &at);
}

/* A ball of pressure p exp(-r^2 / 2 s^2) at rest holds p^2 (pi s^2)^(3/2) / 2K. */
Test(records, energy_is_listed_by_kind_with_the_moment) {
  run_well(
      everything("ball", NO_FIELDS
                 "--set order=4 --set end_time=0.01 --set 'sources=[]' --set output.audio=null --set attenuation=null "
                 "--set 'materials.0={group: 1, rho: 1000, vp: 1500, vs: 0}' "
                 "--set 'materials.1={group: 2, rho: 1000, vp: 1500, vs: 0}' "
                 "--set 'initial.gaussian={center: [0, 0, -1000], sigma: 400, pressure: 1e6}'"));
  double row[7];
  read_last_row("ball/energy.csv", row);
  const double exact = 1e12 * pow(M_PI * 400 * 400, 1.5) / (2 * 1000.0 * 1500 * 1500);
  cr_expect(row[1] == 0 && row[2] == 0 && row[3] > 0 && row[3] < 0.1 * row[4] && row[6] == 0);
  cr_expect_float_eq(row[5], exact, 0.03 * exact, "%g J, not %g J", row[5], exact);

  run_well(everything("quake", NO_FIELDS "--set end_time=0.55 --set time_stepping.cfl=0.48"));
  expect_contains(read_text("quake/energy.csv"),
                  "t,solid_kinetic,solid_strain,fluid_kinetic,fluid_strain,total,moment\n0,0,");
  cr_expect_eq(count_lines(read_text("quake/energy.csv")), 1 + 12);
  read_last_row("quake/energy.csv", row);
  cr_expect_float_eq(row[6], sqrt(84) * 1e12 * 0.5 * erfc((0.5 - row[0]) / 0.1 / sqrt(2)), 1e7);
  cr_expect(row[3] > 0 && row[3] < 0.01 * row[1] && row[5] == row[1] + row[2] + row[3] + row[4]);
}

Test(records, energy_is_by_default_taken_once_in_500_updates_of_each_cell) {
  run_well(everything("out", "--set 'output={}' --set end_time=20 --set receivers.interval=1"));
  const char *summary = read_text("out/summary.json");
  const double expected = json_number(summary, "cell_updates") / json_number(summary, "cells") / 500;
  cr_assert_gt(expected, 1);
  cr_expect_eq(count_lines(read_text("out/energy.csv")), 2 + (int)ceil(expected));
}

Test(records, the_config_as_it_was_run_repeats_the_run_and_all_earlier_results_are_kept) {
  run_well(everything("out", "--set sources.0.position.0=45 --set checkpoint.at_end=true"));
  cr_assert_eq(system("cp out/as_run/config.yaml again.yaml && cp -r out copy"), 0);
  run_well("again.yaml --output out");
  cr_expect_eq(system("diff -rq copy out/previous/1 && diff -rq copy/receivers out/receivers"), 0);
  expect_contains(read_text("out/as_run/stations.csv"),
                  "\neast,900,-800,-100,solid,,,0,,east,,0,2500\nair,200,300,50,fluid,,,0,,air,,0,1.25\n");
  expect_contains(read_text("out/as_run/sources.csv"), "\n45,70,-900,9.16515138991e+12,0,,\n");
}

Test(records, outputs_that_cannot_be_made_are_refused) {
  static const char *const cases[][2] = {
      {"'output.seismograms.formats=[]'", "the list is empty"},
      {"'output.seismograms.quantities=[velocity]'", "add pressure to output.seismograms.quantities"},
      {"'output.audio.receivers=[]'", "output.audio.receivers: the list is empty"},
      {"'output.audio.receivers=[air, sky]'", "no receiver is named 'sky'"},
      {"'output.audio.receivers=[deep]'", "'deep' is in a solid"},
      {"receivers.points.air=null", "no receiver is in a fluid"},
      {"end_time=4000 --set output.audio.speedup=1", "over the limit of 3600"}};
  for (int i = 0; i < COUNT_OF(cases); i++)
    expect_refusal(everything("out", formatted("--set %s", cases[i][0])), cases[i][1]);
  cr_expect_not(exists("out"));
}

/* The band of a Gaussian ends at 0.39 / sigma. */
Test(records, a_run_says_how_its_sound_is_played_and_warns_if_it_is_too_low_to_hear) {
  const char *slow =
      NO_FIELDS "--set end_time=0.1 --set 'sources.0.time_function={gaussian: {center: 0.4, sigma: 0.1}}'";
  const outcome fast = run_well(everything("fast", slow));
  expect_contains(fast.err, "WAV files of 0.005 s, at 20 times the true speed, with pitches up to 78 Hz");
  cr_expect_null(strstr(fast.err, "too low to hear"));
  expect_contains(run_well(everything("true", formatted("%s --set output.audio.speedup=1", slow))).err,
                  "too low to hear; raise speedup to about 51");
}

Test(records, an_hdf5_file_without_room_stops_the_run_before_its_first_step) {
  const outcome o = run_after("ulimit -f 64;", everything("out", NO_FIELDS));
  cr_expect_eq(o.status, 1, "%s", o.err);
  expect_contains(o.err, "out/receivers.h5: cannot write: File too large");
  cr_expect(count_lines(read_text("out/receivers/air.csv")) == 1 && !exists("out/.receivers.h5.part"));
}
