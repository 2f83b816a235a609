/* Adjoint runs on GPUs. */
#include "gradients.h"
#include "standin.h"

static const gradient_case lossy = {2, 2, true, "cuda", 3, false};
static size_t card_bytes, plan_bytes;
static int64_t segment_ticks, calls_to_failure;

static void note_sizes(adjoint *a) {
  card_bytes = standin_held.device_bytes;
  plan_bytes = (size_t)adjoint_describe(a).plan.bytes;
  segment_ticks = adjoint_describe(a).plan.segment_ticks;
}

/* The host would have room for the first plan. */
static void check_small_card(const comm *ranks) {
  error err = {""};
  EXPECT(try_adjoint(ranks, lossy, note_sizes, &err) == OK, "%s", err.message);
  const size_t memory = standin.memory;
  const int64_t roomy = segment_ticks;
  standin.memory = card_bytes - plan_bytes * 3 / 4;
  EXPECT(try_adjoint(ranks, lossy, note_sizes, &err) == OK, "%s", err.message);
  EXPECT(segment_ticks < roomy, "the tape is no shorter");
  standin.memory = memory;
}

static void fail_backwards(adjoint *a) {
  static const double seeds[COUPLED_RECEIVERS * MOST_SAMPLES * COMPONENTS];
  error err = {""};
  status st = OK;
  while (st == OK && !adjoint_describe(a).forward_done) st = adjoint_forward(a, &err);
  EXPECT(st == OK, "%s", err.message);
  standin.failing_call = calls_to_failure > 0 ? standin_count.calls + calls_to_failure : 0;
  EXPECT(gradient_backward(a, seeds, &err) == FAILED, "the other rank's failure did not arrive");
}

/* Without adjoints of order 3 it has only the late starts. */
static void check_mixture(const comm *ranks) {
  const problem higher = {.physics = &wave_physics, .order = 3, .backend = "cuda"};
  const int order = adjoint_supports(&higher, &(error){""}) == OK ? 3 : 2;
  check_dot_products(ranks, (gradient_case){order, 2, false, "cuda", 3, true});
}

/* `auto` takes NCCL unless the ranks share a card. */
static void check_transfer(const comm *ranks, bool by_nccl) {
  error err = {""};
  standin.serial_number = by_nccl ? comm_rank(ranks) : 0;
  standin_count = (standin_counts){0};
  calls_to_failure = comm_rank(ranks) == 1 ? 20 : 0;
  EXPECT(try_adjoint(ranks, lossy, fail_backwards, &err) == OK, "%s", err.message);
  standin.failing_call = 0;
  standin.reverse = !by_nccl;
  check_dot_products(ranks, lossy);
  check_mixture(ranks);
  standin.reverse = true;
  if (by_nccl) check_same_bits(ranks, lossy, 1);
  standin.reverse = false;
  EXPECT(standin_count.kernels_run > 0 && (standin_count.nccl_groups_run > 0) == by_nccl, "the wrong transfer");
  EXPECT(standin_count.broken_rules == 0 && standin_held.allocations == 0,
         "a rule was broken, or something was left on the card");
}

static void run_tests(const comm *ranks) {
  check_small_card(ranks);
  check_transfer(ranks, false);
  check_transfer(ranks, true);
}

int main(void) { return trial_main(run_tests); }
