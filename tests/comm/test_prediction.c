/* The scaling model against real runs, and against limits that need no model. */
#include "../support/program.h"

#include <stdio.h>
#include <stdlib.h>

ScratchSuite(prediction);

enum { TICKS = 64 };
#define CASE                                                                                                           \
  "'" SOURCE_DIR "/bench/scaling.yaml' --set order=2 --set 'mesh.box.x=[0, 600]' --set 'mesh.box.y=[0, 500]' "         \
  "--set 'time_stepping={rate: 2, dt: 0.0009765625, cfl: 0.48}' --set end_time=0.0625"

typedef enum column { GPUS, CELLS, IMBALANCE, NEIGHBOURS, BYTES, MICROSECONDS, EFFICIENCY } column;

static double predicted(int gpus, const char *options, column wanted) {
  cr_assert_eq(system(formatted("'" MODEL "' " CASE " --from %d --to %d %s >model.txt", gpus, gpus, options)), 0);
  const char *text = read_text("model.txt"), *at = strstr(text, formatted("\n| %d |", gpus));
  expect_contains(text, "PREDICTION");
  for (column c = GPUS; c <= wanted && at != NULL; c++) at = strchr(at + 1, '|');
  cr_assert_not_null(at, "%s", text);
  return strtod(at + 1, NULL);
}

Test(prediction, counts_the_bytes_and_the_imbalance_of_a_real_run, .timeout = 60) {
  const outcome o = run_after(MPIRUN " 3 env " FIND_LEAKS, CASE " --output out");
  cr_assert_eq(o.status, 0, "%s", o.err);
  const char *summary = read_text("out/summary.json");
  cr_assert_gt(json_number(summary, "lts_speedup"), 1.2, "the case must use local time stepping");
  cr_expect_float_eq(predicted(3, "", BYTES), json_number(summary, "halo_bytes") / 3 / TICKS, 1);
  cr_expect_float_eq(predicted(3, "", IMBALANCE), json_number(summary, "imbalance"), 1e-3);
}

Test(prediction, a_free_network_leaves_the_imbalance_and_a_slow_one_its_latency) {
  const char *free_network = "--cells 1e9 --tick-us 1e-9 --latency-us 1e-9 --message-us 1e-9 --gb-per-s 1e9";
  cr_expect_eq(predicted(1, free_network, EFFICIENCY), 100);
  cr_expect_float_eq(predicted(16, free_network, EFFICIENCY), 100 / predicted(16, "", IMBALANCE), 0.6);
  cr_expect_float_eq(predicted(4, "--latency-us 1e6", MICROSECONDS), 1e6, 100);
  cr_expect_float_eq(predicted(4, "--cells-per-gpu 8640", BYTES), 4 * predicted(4, "", BYTES), 3, "twice as fine");
}

#define NO_OVERHEAD "--tick-us 1e-9 --message-us 1e-9 --gb-per-s 1e9 "

static double tick_us(const char *options) { return predicted(2, formatted(NO_OVERHEAD "%s", options), MICROSECONDS); }

Test(prediction, only_a_blocking_rank_pays_for_a_latency_that_its_interior_could_hide) {
  const double computing = tick_us("--exchange blocking --update-ns 1e4 --latency-us 1e-9");
  cr_expect_eq(tick_us("--exchange overlap --update-ns 1e4 --latency-us 500"), computing);
  cr_expect_float_eq(tick_us("--exchange blocking --update-ns 1e4 --latency-us 500 --eager-kb 1e6"), computing + 500,
                     1);
}

Test(prediction, a_small_tick_on_a_gpu_lasts_one_launch_and_a_transfer) {
  const char *small = "--update-ns 1e-9 --block-us 20 --latency-us 100 --eager-kb 1e-9";
  cr_expect_eq(tick_us(formatted("--exchange nccl %s", small)), 20 + 100);
  cr_expect_eq(tick_us(formatted("--exchange mpi %s", small)), 20 + 3 * 100, "with a handshake");
}
