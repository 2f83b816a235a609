/* libseissolc.so in a process that has a life of its own. */
#include "../support/scratch.h"

#include <hdf5.h>
#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <omp.h>
#include <seissolc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

ScratchSuite(library);

static seissolc_job *tiny_job(const char *folder, const char *assignment) {
  seissolc_job *job = seissolc_create(SOURCE_DIR "/tests/library/tiny.yaml");
  cr_assert_eq(seissolc_option(job, "output", folder), SEISSOLC_OK);
  if (assignment != NULL) cr_assert_eq(seissolc_option(job, "set", assignment), SEISSOLC_OK);
  return job;
}

static void expect_end(seissolc_job *job, seissolc_status expected, const char *words) {
  cr_expect_eq(seissolc_run(job), expected, "%s", seissolc_message());
  if (words != NULL) expect_contains(seissolc_message(), words);
  seissolc_destroy(job);
}

static void expect_same(const char *a, const char *b) {
  cr_expect_eq(system(formatted("diff -r %s/receivers %s/receivers && cmp %s/maps.h5 %s/maps.h5", a, b, a, b)), 0);
}

static void stop_at_start(void *job, seissolc_event event, const char *text) {
  (void)text;
  if (event == SEISSOLC_STARTED) seissolc_request(job, SEISSOLC_STOP, "the test");
}

/* The loads that one process may see: bad input, a blow-up, a stop, a run that is dropped, and a whole one. */
static void run_one_of_each(void) {
  expect_end(tiny_job("other", "materials.0.vs=9000"), SEISSOLC_BAD_INPUT, "materials.0");
  expect_end(tiny_job("other", "ordre=2"), SEISSOLC_BAD_INPUT, "'order'");
  seissolc_job *job = tiny_job("other", "time_stepping.cfl=1");
  seissolc_option(job, "set", "end_time=100");
  expect_end(job, SEISSOLC_FAILED, NULL);
  job = tiny_job("stopped", NULL);
  seissolc_listen(job, stop_at_start, job);
  expect_end(job, SEISSOLC_STOPPED, "stopped by the test at t = ");
  job = tiny_job("other", NULL);
  cr_expect_eq(seissolc_advance(job, 1), SEISSOLC_OK);
  cr_expect_eq(seissolc_points(job, "vs", 1, (double[]){0, 0, -1}, &(double){0}), SEISSOLC_OK);
  seissolc_destroy(job);
  expect_end(tiny_job("last", NULL), SEISSOLC_OK, NULL);
}

static size_t bytes_in_use(void) {
  const struct mallinfo2 now = mallinfo2();
  return now.uordblks + now.hblkhd;
}

static int free_descriptor(void) {
  FILE *file = fopen("/dev/null", "r");
  cr_assert_not_null(file);
  const int number = fileno(file);
  fclose(file);
  return number;
}

Test(library, failures_leave_the_next_run_unharmed_and_memory_stays_flat) {
  enum { ROUNDS = 4, NOISE_BYTES = 2048 };
  expect_end(tiny_job("first", NULL), SEISSOLC_OK, NULL);
  for (int round = 0; round < 2; round++) run_one_of_each();
  const size_t bytes = bytes_in_use();
  const int descriptor = free_descriptor();
  for (int round = 0; round < ROUNDS; round++) run_one_of_each();
  cr_expect_leq(bytes_in_use(), bytes + NOISE_BYTES, "%zu bytes more", bytes_in_use() - bytes);
  cr_expect_eq(free_descriptor(), descriptor);
  expect_same("first", "last");
  seissolc_job *job = tiny_job("stopped", NULL);
  seissolc_option(job, "restart", NULL);
  expect_end(job, SEISSOLC_OK, NULL);
  expect_same("first", "stopped");
}

static herr_t own_handler(hid_t stack, void *context) { return (void)stack, (void)context, 0; }

static void expect_own_settings(void *count, seissolc_event event, const char *text) {
  (void)event, (void)text;
  H5E_auto2_t handler = NULL;
  H5Eget_auto2(H5E_DEFAULT, &handler, NULL);
  cr_expect(handler == own_handler && omp_get_max_threads() == 37);
  cr_expect_str_eq(formatted("%.1f", 0.5), "0,5");
  const int signals[] = {SIGINT, SIGTERM, SIGUSR1, SIGXFSZ};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) cr_expect(signal(signals[i], SIG_DFL) == SIG_DFL);
  ++*(int *)count;
}

Test(library, prints_nothing_and_leaves_the_callers_settings_alone) {
  expect_end(tiny_job("plain", NULL), SEISSOLC_OK, NULL);
  write_text("comma.def", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  (void)!system("localedef -c -i ./comma.def ./comma 2>/dev/null");
  char here[4096];
  setenv("LOCPATH", getcwd(here, sizeof here), 1);
  if (setlocale(LC_NUMERIC, "comma") == NULL) cr_skip_test("localedef cannot make a locale here");
  unsetenv("OMP_NUM_THREADS");
  omp_set_num_threads(37);
  H5Eset_auto2(H5E_DEFAULT, own_handler, NULL);
  cr_assert(freopen("printed", "a", stdout) != NULL && freopen("printed", "a", stderr) != NULL);
  int calls = 0;
  seissolc_job *job = tiny_job("comma_run", NULL);
  seissolc_listen(job, expect_own_settings, &calls);
  expect_end(job, SEISSOLC_OK, NULL);
  expect_own_settings(&calls, SEISSOLC_LOG, "");
  cr_expect_gt(calls, 5);
  expect_same("plain", "comma_run");
  fflush(NULL);
  cr_expect_str_eq(read_text("printed"), "");
}

Test(library, a_paused_run_shows_what_its_receiver_records) {
  const double east[] = {1110, 230, 0, 0, 0, 1};
  double v[6], center[3], at_center[3], of_cell[3];
  seissolc_job *job = tiny_job("paused", "time_stepping={dt: 0.0125, rate: 1}");
  cr_expect_eq(seissolc_points(job, "velocity", 2, east, v), SEISSOLC_BAD_INPUT);
  cr_assert_eq(seissolc_advance(job, 2), SEISSOLC_OK, "%s", seissolc_message());
  cr_expect_float_eq(seissolc_number(job, "time"), 2, 1e-12);
  cr_assert_eq(seissolc_points(job, "velocity", 2, east, v), SEISSOLC_OK);
  cr_expect(isnan(v[3]) && isnan(v[5]), "the second point is in the air");
  cr_expect_eq(seissolc_cells(job, "center", 1, &(int64_t){7}, center), SEISSOLC_OK);
  cr_expect_eq(seissolc_cells(job, "velocity", 1, &(int64_t){7}, of_cell), SEISSOLC_OK);
  cr_expect_eq(seissolc_points(job, "velocity", 1, center, at_center), SEISSOLC_OK);
  cr_expect_float_eq(at_center[0] / of_cell[0], 1, 1e-10);
  cr_expect_eq(seissolc_cells(job, "vs", 1, &(int64_t){100000}, center), SEISSOLC_BAD_INPUT);
  cr_expect_eq(seissolc_option(job, "set", "order=3"), SEISSOLC_BAD_INPUT);
  const double first_time = seissolc_number(job, "first_time");
  expect_end(job, SEISSOLC_OK, NULL);
  expect_end(tiny_job("whole", "time_stepping={dt: 0.0125, rate: 1}"), SEISSOLC_OK, NULL);
  expect_same("whole", "paused");

  seissolc_records *records = NULL;
  seissolc_record r;
  cr_assert_eq(seissolc_records_open("paused", &records), SEISSOLC_OK);
  cr_assert_eq(seissolc_records_read(records, 0, "east", "velocity", &r), SEISSOLC_OK);
  for (int c = 0; c < 3; c++)
    cr_expect_float_eq(r.values[c * r.samples + lround((2 - first_time) / 0.05)] / v[c], 1, 1e-9);
  cr_expect_str_eq(r.channels[2], "BHZ");
  cr_expect_eq(seissolc_records_read(records, 0, "east", "rotation", &r), SEISSOLC_BAD_INPUT);
  seissolc_records_close(records);
}

Test(library, refuses_what_is_no_option_and_ranks_without_mpi) {
  seissolc_job *job = seissolc_create(NULL);
  cr_expect_eq(seissolc_option(job, "outptu", "x"), SEISSOLC_BAD_INPUT);
  cr_expect_eq(seissolc_option(job, "set", NULL), SEISSOLC_BAD_INPUT);
  cr_expect_eq(seissolc_option(job, "ranks", "0"), SEISSOLC_BAD_INPUT);
  cr_expect_eq(seissolc_use_ranks(job, 0), SEISSOLC_BAD_INPUT);
  expect_contains(seissolc_message(), "MPI is not running");
  expect_end(job, SEISSOLC_BAD_INPUT, "(no config file)");
}
