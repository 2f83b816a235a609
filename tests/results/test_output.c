#include "../support/scratch.h"

#include "folder/folder.h"
#include "folder/inventory.h"
#include "seismograms/recorder.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

ScratchSuite(output);

static error err;

static results_folder *held(const char *name) {
  results_folder *o = NULL;
  cr_assert(folder_create(NULL, name, &o, &err) == OK && folder_hold(o, false, &err) == OK, "%s", err.message);
  return o;
}

/* As a run does that writes only a summary. */
static const char *run_in(const char *name, const char *summary) {
  results_folder *o = held(name);
  folder_files(o)->own = (inventory){.count = 3, .patterns = {OUTPUT_SUMMARY, OUTPUT_FILES, OUTPUT_AS_RUN "/"}};
  cr_assert_eq(folder_set_aside(o, &err), OK, "%s", err.message);
  write_text(path_in(folder_path(o), OUTPUT_SUMMARY).text, summary);
  const char *previous = formatted("%s", folder_previous(o) == NULL ? "none" : folder_previous(o));
  folder_close(o);
  return previous;
}

Test(output, earlier_results_move_to_the_next_number_and_other_files_stay) {
  cr_expect_str_eq(run_in("a/b/", "first"), "none");
  write_text("a/b/maps.h5", "mine");
  write_text("a/b/.summary.json.part", "left by a kill");
  cr_expect_str_eq(run_in("a/b", "second"), "a/b/previous/1");
  cr_assert_eq(rename("a/b/previous/1", "a/b/previous/9"), 0);
  cr_expect_str_eq(run_in("a/b", "third"), "a/b/previous/10");
  cr_expect_str_eq(read_text("a/b/previous/9/summary.json"), "first");
  cr_expect_str_eq(read_text("a/b/previous/10/summary.json"), "second");
  cr_expect_str_eq(read_text("a/b/maps.h5"), "mine");
  cr_expect_not(exists("a/b/.summary.json.part"));
}

Test(output, results_that_cannot_be_moved_stay_and_stop_the_run) {
  run_in(".", "first");
  write_text("previous", "a file");
  results_folder *o = held(".");
  cr_expect_eq(folder_explain(o, folder_set_aside(o, &err), &err), BAD_INPUT);
  cr_expect(strstr(err.message, "./previous/1: cannot move") == err.message, "%s", err.message);
  folder_close(o);
  cr_expect_str_eq(read_text("summary.json"), "first");
}

Test(output, two_runs_cannot_share_a_folder) {
  results_folder *first = held("out"), *second = NULL;
  cr_assert_eq(folder_create(NULL, "out", &second, &err), OK);
  cr_expect_eq(folder_hold(second, false, &err), BAD_INPUT);
  expect_contains(err.message, "another run");
  folder_close(second);
  cr_expect(exists("out"));
  folder_close(first);
}

Test(output, a_run_that_writes_nothing_leaves_no_folder_behind) {
  cr_assert_eq(mkdir("there", 0777), 0);
  folder_close(held("there/new/newer/"));
  cr_expect(exists("there") && !exists("there/new"));
}

Test(output, a_folder_that_is_replaced_during_set_up_stops_the_run) {
  results_folder *o = held("out");
  cr_assert(rename("out", "moved") == 0 && mkdir("out", 0777) == 0);
  cr_expect_eq(folder_hold(o, true, &err), FAILED);
  folder_close(o);
  cr_expect(exists("out"));
}

Test(output, a_folder_is_checked_without_writing) {
  cr_expect_eq(folder_check_room("new/deep/er", 1, 1, &err), OK);
  cr_expect_not(exists("new"));
  write_text("file", "");
  cr_expect_eq(folder_check_room("file", 1, 1, &err), BAD_INPUT);
  cr_expect_eq(folder_check_room("file/out", 1, 1, &err), BAD_INPUT);
  cr_expect_eq(folder_check_room("new", 1e21, 1, &err), BAD_INPUT);
  expect_contains(err.message, "GB is free");
  struct statvfs disk;
  cr_assert_eq(statvfs(".", &disk), 0);
  cr_expect_eq(folder_check_room("new", 1, INT64_MAX, &err), disk.f_files > 0 ? BAD_INPUT : OK, "some have no limit");
  cr_assert_eq(mkdir("closed", 0555), 0);
  cr_expect_eq(folder_check_room("closed/out", 1, 1, &err), geteuid() == 0 ? OK : BAD_INPUT);
}

static model sample_model = {.receivers.interval = 0.1};

static recorder *start_receivers(int count) {
  const recording what = {.has_format[FORMAT_CSV] = true, .width = COMPONENTS, .columns = {0, 1, 2, 3, 4, 5, 6, 7, 8}};
  sample_model.points.stations = (stations){.count = count, .items = calloc((size_t)count, sizeof(station))};
  for (int r = 0; r < count; r++) sample_model.points.stations.items[r].name = strdup(formatted("r%d", r));
  recorder *s = NULL;
  cr_assert_eq(recorder_create(&sample_model, &what, ".", &s, &err), OK);
  cr_assert_eq(recorder_start(s, 0, &err), OK, "%s", err.message);
  return s;
}

static void stop_receivers(recorder *s) {
  recorder_destroy(s);
  stations_free(&sample_model.points.stations);
}

static double value_of(int receiver, int sample, int u) {
  return sin(1 + receiver + 0.1 * sample) * pow(10, 7 * u - 30);
}

static status feed(recorder *s, int samples) {
  status st = OK;
  for (int i = 0; i < samples; i++) {
    for (int r = 0; r < sample_model.points.stations.count && st == OK; r++) {
      double values[SAMPLE_VALUES];
      for (int u = 0; u < COMPONENTS; u++) values[u] = value_of(r, i, u);
      st = recorder_take(s, r, i, values, &err);
    }
  }
  return st == OK ? recorder_flush(s, &err) : st;
}

static void expect_record(int receiver, int samples) {
  const char *text = read_text(formatted("receivers/r%d.csv", receiver));
  cr_assert_eq(count_lines(text), samples + 1);
  cr_assert(strstr(text, "t,sxx,syy,szz,sxy,syz,sxz,vx,vy,vz\n0,") == text);
  char *at = strchr(text, '\n');
  int wrong = 0;
  for (int i = 0; i < samples; i++) {
    wrong += strtod(at + 1, &at) != i / 10.0;
    for (int u = 0; u < COMPONENTS; u++) wrong += strtod(at + 1, &at) != value_of(receiver, i, u);
  }
  cr_expect_eq(wrong, 0);
}

Test(output, long_records_read_back_to_the_bit) {
  recorder *s = start_receivers(2);
  cr_assert_eq(feed(s, 2500), OK);
  expect_record(0, 2500);
  expect_record(1, 2500);
  stop_receivers(s);
}

Test(output, ten_thousand_receivers_need_few_open_files) {
  cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){256, 256}), 0);
  recorder *s = start_receivers(10000);
  cr_assert_eq(feed(s, 3), OK, "%s", err.message);
  for (int r = 0; r < 10000; r += 1111) expect_record(r, 3);
  stop_receivers(s);
}

Test(output, a_record_that_was_removed_is_not_begun_again_in_the_middle) {
  recorder *s = start_receivers(2);
  cr_assert_eq(remove("receivers/r1.csv"), 0);
  cr_expect_eq(feed(s, 3), FAILED);
  cr_expect_not(exists("receivers/r1.csv"));
  stop_receivers(s);
}

Test(output, a_full_disk_is_reported) {
  if (!exists("/dev/full")) cr_skip_test("this system has no /dev/full");
  recorder *s = start_receivers(2);
  cr_assert(remove("receivers/r1.csv") == 0 && symlink("/dev/full", "receivers/r1.csv") == 0);
  cr_expect_eq(feed(s, 3), FAILED);
  expect_contains(err.message, "receivers/r1.csv: cannot write: No space left");
  stop_receivers(s);
}
