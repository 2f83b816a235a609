/* Whole runs of a small config, through the program. */
#include "../support/program.h"
#include "../support/sample.h"
#include "records.h"

#include <math.h>
#include <sys/stat.h>

static void start(void) {
  scratch_enter();
  write_sample("c.yaml", "", "");
}

TestSuite(runs, .init = start, .fini = scratch_leave);

#define BRIEF "c.yaml --set order=2 --set end_time=0.3"

Test(runs, writes_seismograms_and_a_summary_that_adds_up) {
  const outcome o = run_well("c.yaml --set time_stepping.late_starts=false");
  cr_expect_str_eq(o.out, "");
  const char *warning = strstr(o.err, "warning: c.yaml:16: sources: the pulse has frequencies up to");
  const char *last = strstr(o.err, "end_time: at 0.5 s the motion had not died down");
  cr_assert(warning != NULL && last != NULL && strstr(last, "warning") == NULL);
  cr_expect(strstr(warning + 1, "warning") > strstr(o.err, "back end"), "the mesh is too coarse, and that is all");
  const char *record = read_text("out/receivers/air.csv"), *summary = read_text("out/summary.json");
  cr_expect_eq(count_lines(record), 52);
  expect_contains(record, "t,sxx,syy,szz,sxy,syz,sxz,vx,vy,vz\n0,");
  expect_contains(record, "\n0.5,");
  const double cells = 4 * 6 * 4 * 6, dt = json_number(summary, "dt");
  cr_expect(json_number(summary, "cells") == cells && json_number(summary, "order") == 4);
  cr_expect(json_number(summary, "format_version") == 1 && json_number(summary, "ranks") == 1);
  expect_contains(summary, "\"precision\": \"double\"");
  double counted = 0, per_second = 0, step = dt / 2;
  for (const char *at = strstr(summary, "\"step\""); at != NULL; at = strstr(at + 1, "\"step\"")) {
    step *= 2;
    cr_expect_eq(json_number(at, "step"), step);
    counted += json_number(at, "cells");
    per_second += json_number(at, "cells") / step;
  }
  cr_expect(counted == cells && step > dt);
  cr_expect_float_eq(json_number(summary, "lts_speedup"), cells / dt / per_second, 1e-9);
  cr_expect_float_eq(json_number(summary, "cell_updates"), per_second * step * ceil(0.5 / step), 0.1);
  cr_expect(json_number(summary, "flops") > 0 && json_number(summary, "peak_rss_bytes") > 1e6);
  cr_expect_float_eq(json_number(summary, "setup") + json_number(summary, "stepping"), json_number(summary, "total"),
                     1e-5);
}

Test(runs, one_and_two_threads_give_the_same_bits) {
  for (int threads = 1; threads <= 2; threads++) {
    cr_assert_eq(run_after(formatted("OMP_NUM_THREADS=%d", threads), formatted("c.yaml --output %d", threads)).status,
                 0);
    cr_expect_eq(json_number(read_text(formatted("%d/summary.json", threads)), "threads"), threads);
  }
  cr_expect_eq(worst_misfit("2/receivers", "1/receivers", 1), 0);
}

Test(runs, check_reports_what_a_run_does_and_writes_nothing) {
  const char *report = run_well(BRIEF " --check").out;
  cr_expect_not(exists("out"));
  run_well(BRIEF);
  const char *summary = read_text("out/summary.json");
  expect_contains(report, "576 cells (288 solid, 288 fluid)");
  expect_contains(report, formatted("dt = %.6g s", json_number(summary, "dt")));
  expect_contains(report, formatted("LTS gain %.2f", json_number(summary, "lts_speedup")));
}

Test(runs, the_output_key_is_relative_to_the_config_and_the_option_to_the_shell) {
  cr_assert_eq(mkdir("case", 0777), 0);
  write_sample("case/c.yaml", "order: 4", "order: 2\noutput: {directory: my results}");
  run_well("case/c.yaml");
  cr_expect(exists("case/my results/summary.json"));
  run_well("--output here/too case/c.yaml");
  cr_expect(exists("here/too/summary.json"));
}

Test(runs, a_second_run_keeps_the_first_apart) {
  run_well(BRIEF);
  const char *first = read_text("out/receivers/air.csv");
  expect_contains(run_well(BRIEF " --set receivers.points.air=null").err, "moved to out/previous/1");
  cr_expect_str_eq(read_text("out/previous/1/receivers/air.csv"), first);
  cr_expect(exists("out/previous/1/summary.json") && exists("out/receivers/ground.csv"));
  cr_expect_not(exists("out/receivers/air.csv"));
}

Test(runs, bad_input_gets_one_message_and_touches_nothing) {
  static const char *const cases[][3] = {
      {"order: 4", "ordre: 4", "bad.yaml:10: ordre: unknown key"},
      {"order: 4", "order: 4\nbackend: banana", "bad.yaml:11: backend: "},
      {"rate: 2", "dt: 1", "bad.yaml:12: time_stepping.dt: "},
      {"order: 4", "\"a\\nb\\e\": 4", "a?b?: unknown key"},
  };
  run_well(BRIEF);
  const char *summary = read_text("out/summary.json");
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_sample("bad.yaml", cases[i][0], cases[i][1]);
    expect_refusal("bad.yaml", cases[i][2]);
    expect_refusal("bad.yaml --check", cases[i][2]);
  }
  write_text("empty.yaml", "");
  write_text("junk.msh", "not a mesh\n");
  expect_refusal("empty.yaml", "empty.yaml: found nothing");
  expect_refusal("absent.yaml", "absent.yaml: cannot open");
  expect_refusal("out", "out: cannot read");
  expect_refusal("", "give a config");
  expect_refusal("c.yaml c.yaml", "give one config");
  expect_refusal("c.yaml --resume", "unknown option '--resume'");
  expect_refusal("report out --check", "unknown option '--check'; this command has none");
  expect_refusal("c.yaml --set order=9", "--set order=9: order: found '9'");
  expect_refusal("c.yaml --set 'mesh={file: junk.msh}'", "junk.msh");
  expect_refusal("c.yaml --output c.yaml/out", "cannot write results here");
  expect_refusal("c.yaml --output ''", "--output needs a value");
  cr_expect_str_eq(read_text("out/summary.json"), summary);
  cr_expect_not(exists("out/previous"));
}

Test(runs, a_warning_does_not_stop_the_run) {
  expect_contains(run_well(BRIEF " --set sources.0.time_function.gaussian.center=0").err, "warning: ");
  cr_expect(exists("out/summary.json"));
}

Test(runs, a_model_needs_no_receivers) {
  run_well(BRIEF " --set receivers=null");
  cr_expect_gt(json_number(read_text("out/summary.json"), "cell_updates"), 0);
}

Test(runs, an_unstable_run_says_when_and_where_and_leaves_no_summary) {
  const outcome o = run("c.yaml --set time_stepping.cfl=1 --set end_time=60 --set precision=single");
  cr_expect_eq(o.status, 1, "%s", o.err);
  const char *message = strstr(o.err, "error: ");
  cr_assert_not_null(message);
  expect_contains(message, " s of its start");
  expect_contains(message, "cfl");
  cr_expect_not(exists("out/summary.json"));
  cr_expect_gt(count_lines(read_text("out/receivers/ground.csv")), 2);
}

Test(runs, a_failed_write_is_a_failed_run) {
  const outcome o = run_after("ulimit -f 64;", BRIEF " --set receivers.interval=0.0001");
  cr_expect_eq(o.status, 1);
  expect_contains(o.err, ".csv: cannot write: File too large");
  cr_expect_not(exists("out/summary.json"));
}

Test(runs, the_example_passes_its_check_without_warnings) {
  cr_expect_str_eq(run_well("'" SOURCE_DIR "/configs/box.yaml' --check --output out --set order=4").err, "");
}
