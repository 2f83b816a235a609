/* The solver on parts of a mesh, on GPUs. */
#include "node.h"
#include "standin.h"
#include "trial.h"

#include <inttypes.h>

static void start_counting(void) { standin_count = (standin_counts){0}; }

static void run_part(trial *t, gpu_transfer transfer) {
  t->part.problem.gpu_transfer = transfer;
  node.takes_device_memory =
      transfer == GPU_TRANSFER_DIRECT || (transfer == GPU_TRANSFER_AUTO && t->part.problem.ranks->gpu_aware);
  trial_run_part(t);
  EXPECT(standin_count.broken_rules == 0 && standin_held.allocations == 0 && standin_held.handles == 0,
         "a rule was broken, or something was left on the card");
}

/* Each rate takes a third of the cuts. The comm mode and the card's habits change from run to run. */
static void every_cut_and_transfer_gives_the_same_bits(const comm *ranks, int rate, const char *backend, bool graphs) {
  trial t;
  trial_create(&t, ranks, (coupled_size){.order = 2, .bricks = 1, .ticks = graphs ? 27 : 5}, rate, backend);
  t.scene.problem.plain_launches = !graphs;
  trial_run_whole(&t);
  int runs = rate;
  for (cut how = (cut)(rate - 1); how < CUTS; how += graphs ? 3 : CUTS) {
    trial_cut(&t, how);
    for (gpu_transfer transfer = GPU_TRANSFER_DIRECT; transfer <= GPU_TRANSFER_HOST; transfer++, runs++) {
      const comm_mode mode = t.part.problem.comm_mode = (comm_mode)(COMM_BLOCKING + runs % 3);
      standin.eager = how >= CUT_COARSEST;
      standin.reverse = how % 2 == 0;
      run_part(&t, transfer);
      trial_expect_same(&t);
      const bool lacks_thread = mode == COMM_THREAD && (transfer == GPU_TRANSFER_DIRECT || !ranks->takes_threads);
      EXPECT(t.got.report.gpu_transfer == transfer && t.got.report.comm_mode == (lacks_thread ? COMM_OVERLAP : mode),
             "transfer %d in mode %d was reported otherwise", transfer, mode);
    }
  }
  standin.eager = standin.reverse = false;
  trial_free(&t);
}

static void quiet_ticks_share_a_graph_and_hide_the_exchange(const comm *ranks) {
  enum { TICKS = 192, OUTSIDE_THE_LOOP = 20 };
  trial t;
  trial_create(&t, ranks, (coupled_size){.order = 2, .bricks = 1, .ticks = TICKS}, 2, "cuda");
  t.scene.problem.receiver_count = 0;
  t.started = start_counting;
  trial_run_whole(&t);
  trial_cut(&t, CUT_COARSEST);
  int64_t fetched_otherwise = 0;
  for (int aware = 0; aware < 2; aware++) {
    comm library = *ranks;
    library.gpu_aware = aware;
    t.part.problem.ranks = &library;
    run_part(&t, GPU_TRANSFER_AUTO);
    const standin_counts n = standin_count;
    const int64_t crossings = trial_crossing_ticks(&t), sent = t.got.report.halo_bytes;
    trial_expect_same(&t);
    EXPECT(t.got.report.gpu_transfer == (aware ? GPU_TRANSFER_DIRECT : GPU_TRANSFER_HOST), "the wrong transfer");
    EXPECT(n.launches == 0 && n.captures <= OUTSIDE_THE_LOOP, "%" PRId64 " captures", n.captures);
    if (ranks->rank > 0) continue;
    EXPECT(crossings > OUTSIDE_THE_LOOP && crossings <= TICKS / 4 &&
               n.graph_launches <= 3 * crossings + OUTSIDE_THE_LOOP,
           "%" PRId64 " graphs for %" PRId64 " exchanges", n.graph_launches, crossings);
    EXPECT(n.stalls <= OUTSIDE_THE_LOOP / 2, "the card ran dry %" PRId64 " times", n.stalls);
    if (!aware) fetched_otherwise = n.bytes_to_host - sent;
    if (aware) EXPECT(sent > 0 && n.bytes_to_host == fetched_otherwise, "only the messages may take another way");
  }
  trial_free(&t);
}

static void expect_cards(trial *t, int first, int visible, int card, int ranks_per_card) {
  node = (node_state){first, visible, -1, false};
  run_part(t, GPU_TRANSFER_HOST);
  trial_expect_same(t);
  EXPECT(node.current_card == card && t->got.report.ranks_per_card == ranks_per_card, "card %d, shared by %d",
         node.current_card, t->got.report.ranks_per_card);
}

static void each_rank_takes_its_own_card(const comm *ranks) {
  const int rank = ranks->node_rank, size = ranks->node_size;
  trial t;
  trial_create(&t, ranks, (coupled_size){.order = 2, .bricks = 1, .ticks = 4}, 1, "auto");
  trial_run_whole(&t);
  trial_cut(&t, CUT_RANDOM);
  expect_cards(&t, 0, size + 1, rank, 1);
  expect_cards(&t, size - rank, 1, size - rank, 1); /* As Slurm binds them. */
  expect_cards(&t, 0, size - 1, rank % (size - 1), 2);
  expect_cards(&t, 0, 1, 0, size);

  standin.machine = rank == 1 ? STANDIN_NO_CARD : STANDIN_ONE_CARD;
  run_part(&t, GPU_TRANSFER_HOST);
  trial_expect_failure(&t, BAD_INPUT, "cuda-fused, and rank 1 simd");
  t.part.problem.backend = "cuda";
  run_part(&t, GPU_TRANSFER_HOST);
  trial_expect_failure(&t, BAD_INPUT, "no NVIDIA GPU");
  standin.machine = STANDIN_ONE_CARD;
  trial_free(&t);
}

static int64_t calls_before_stepping;
static void note_calls(void) { calls_before_stepping = standin_count.calls; }

/* Calls all through the set-up, then each one of an exchange. Only the release of a graph may fail unnoticed. */
static void a_failing_card_ends_all_ranks(const comm *ranks, gpu_transfer transfer, int calls) {
  enum { SET_UP_STRIDE = 37, FIRST_CALL = 100 };
  trial t;
  trial_create(&t, ranks, (coupled_size){.order = 2, .bricks = 1, .ticks = 6}, 1, "cuda-fused");
  t.started = note_calls;
  trial_run_whole(&t);
  trial_cut(&t, CUT_RANDOM);
  start_counting();
  run_part(&t, transfer);
  const int64_t first = comm_reduce_integer(ranks, COMM_MAX, ranks->rank == 1 ? calls_before_stepping : 0) + FIRST_CALL;
  int passed_over = 0;
  for (int64_t call = 1; call < first + calls; call += call < first ? SET_UP_STRIDE : 1) {
    start_counting();
    standin.failing_call = ranks->rank == 1 ? call : 0;
    run_part(&t, transfer);
    if (t.got.status == OK) {
      trial_expect_same(&t);
      passed_over++;
    } else {
      trial_expect_failure(&t, call == 1 ? BAD_INPUT : FAILED, "unknown error");
    }
  }
  standin.failing_call = 0;
  EXPECT(passed_over <= 3, "%d failures went unnoticed", passed_over);
  trial_free(&t);
}

static void run_tests(const comm *ranks) {
  for (int rate = 1; rate <= 3; rate++) every_cut_and_transfer_gives_the_same_bits(ranks, rate, "cuda", true);
  every_cut_and_transfer_gives_the_same_bits(ranks, 2, "cuda-unfused", false);
  quiet_ticks_share_a_graph_and_hide_the_exchange(ranks);
  each_rank_takes_its_own_card(ranks);
  a_failing_card_ends_all_ranks(ranks, GPU_TRANSFER_HOST, 20);
  a_failing_card_ends_all_ranks(ranks, GPU_TRANSFER_DIRECT, 16);
}

int main(void) { return trial_main(run_tests); }
