/* The whole program on two ranks, each with a stand-in for its card. */
#include "../../support/program.h"
#include "../../support/sample.h"

static void start(void) {
  scratch_enter();
  write_sample("c.yaml", "order: 4", "order: 2");
}

TestSuite(program, .init = start, .fini = scratch_leave);

static outcome run_on_two(const char *arguments) { return run_after("timeout -k 5 120 " MPIRUN " 2", arguments); }

static void expect_cards_first(outcome o) {
  expect_contains(o.out, "rank 0: card 0, then 0");
  expect_contains(o.out, "rank 1: card 1, then 1");
}

Test(program, takes_its_card_before_mpi_and_sends_by_nccl) {
  expect_contains(run_well("c.yaml --output alone").out, "card -1, then 0");
  const outcome o =
      run_on_two("c.yaml --output two --set output.volume.interval=0.11"); /* These do not drain the card. */
  cr_assert_eq(o.status, 0, "%s", o.err);
  expect_cards_first(o);
  expect_contains(o.err, "messages   by NCCL\n");
  expect_contains(read_text("two/summary.json"), "\"gpu_transfer\": \"nccl\"");
  cr_expect_str_eq(read_text("two/receivers/ground.csv"), read_text("alone/receivers/ground.csv"));
  cr_expect_str_eq(read_text("two/receivers/air.csv"), read_text("alone/receivers/air.csv"));
}

Test(program, says_why_it_does_without_nccl) {
  const outcome o = run_after(MPIRUN " 2 env OMPI_COMM_WORLD_LOCAL_RANK=3", "c.yaml --output two");
  cr_assert_eq(o.status, 0, "%s", o.err);
  expect_contains(o.out, "rank 1: card 3, then 3");
  expect_contains(o.err, "messages   by MPI, through the host; NCCL takes no ranks that share a GPU\n");
  expect_contains(read_text("two/summary.json"), "\"gpu_transfer\": \"host\"");
}

Test(program, takes_it_for_an_adjoint_run_too) { expect_cards_first(run_on_two("adjoint c.yaml --data absent")); }

Test(program, takes_no_card_for_a_run_on_cpus) {
  const outcome o = run_on_two("c.yaml --set backend=simd --output two");
  cr_assert_eq(o.status, 0, "%s", o.err);
  cr_expect_eq(count_of(o.out, "card -1, then -1"), 2, "%s", o.out);
}

/* The arguments are read twice, and the first time ends in the middle of a word. */
Test(program, refuses_bad_arguments_as_on_one_rank) {
  const outcome o = run_on_two("-xyz c.yaml");
  cr_expect_eq(o.status, 2);
  cr_expect_eq(count_of(o.err, "unknown option '-xyz'"), 1, "%s", o.err);
}
