/* The solver on parts of a mesh, on GPUs. */
#include "node.h"
#include "standin.h"
#include "trial.h"

#include <cuda_runtime_api.h>
#include <inttypes.h>
#include <string.h>

static void start_counting(void) { standin_count = (standin_counts){0}; }

/* Of two kinds of cell: five for each of a trial's three energies, and three for its check for a blow-up. */
enum { READING_LAUNCHES = 2 * (3 * 5 + 3) };

/* NCCL takes only ranks that do not share one. */
static void own_cards(const comm *ranks, bool own) {
  node = (node_state){.first_card = own ? ranks->rank : 0, .visible_cards = 1};
}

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
  own_cards(ranks, true);
  int runs = rate;
  for (cut how = (cut)(rate - 1); how < CUTS; how += graphs ? 3 : CUTS) {
    trial_cut(&t, how);
    for (gpu_transfer transfer = GPU_TRANSFER_DIRECT; transfer <= GPU_TRANSFER_NCCL; transfer++) {
      runs += transfer == GPU_TRANSFER_DIRECT ? 2 : 1;
      t.restarts = transfer == GPU_TRANSFER_NCCL && how % 2 == 1;
      const comm_mode mode = t.part.problem.comm_mode = (comm_mode)(COMM_BLOCKING + runs % 3);
      standin.eager = how >= CUT_COARSEST;
      standin.reverse = how % 2 == 0;
      run_part(&t, transfer);
      trial_expect_same(&t);
      const bool lacks_thread = mode == COMM_THREAD && (transfer != GPU_TRANSFER_HOST || !ranks->takes_threads);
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
  receivers_of(&t.scene.problem)->count = 0;
  t.started = start_counting;
  trial_run_whole(&t);
  trial_cut(&t, CUT_COARSEST);
  own_cards(ranks, false);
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
    EXPECT(n.launches <= READING_LAUNCHES && n.captures <= OUTSIDE_THE_LOOP, "%" PRId64 " captures", n.captures);
    if (ranks->rank > 0) continue;
    EXPECT(crossings > OUTSIDE_THE_LOOP && crossings <= TICKS / 4 &&
               n.graph_launches <= 4 * crossings + OUTSIDE_THE_LOOP,
           "%" PRId64 " graphs for %" PRId64 " exchanges", n.graph_launches, crossings);
    EXPECT(n.stalls <= OUTSIDE_THE_LOOP / 2, "the card ran dry %" PRId64 " times", n.stalls);
    if (!aware) fetched_otherwise = n.bytes_to_host - sent;
    if (aware) EXPECT(sent > 0 && n.bytes_to_host == fetched_otherwise, "only the messages may take another way");
  }
  trial_free(&t);
}

/* So many that the kernels skip them outside their short slip, which lies within the second whole batch. */
static void add_fault(problem *p) {
  enum { SOURCES = 1024 };
  static point_source sources[SOURCES];
  const time_function slip = {.kind = TIME_TRIANGLE, .center = 0.85 * p->end_time, .sigma = 0.005 * p->end_time};
  for (int i = 0; i < SOURCES; i++) {
    sources[i] = sources_of(p)->items[0];
    sources[i].time_function = slip;
  }
  sources_of(p)->items = sources;
  sources_of(p)->count = SOURCES;
}

/* The ranks exchange at different ticks. Only one has sources, and a sponge, whose first tick is a batch of its own. */
static void nccl_replays_long_batches_alike_on_all_ranks(const comm *ranks, cut how) {
  enum { TICKS = 192, OUTSIDE_THE_LOOP = 24 };
  trial t;
  trial_create(&t, ranks, (coupled_size){.order = 2, .bricks = 1, .ticks = TICKS}, 2, "cuda");
  double *damping = t.scene.damping = must_allocate(t.scene.mesh.cell_count, sizeof *damping);
  damping[t.scene.sources[0].place.cell] = 1;
  problem_use_term(&t.scene.problem, &sponge_term, damping);
  add_fault(&t.scene.problem);
  t.started = start_counting;
  trial_run_whole(&t);
  trial_cut(&t, how);
  if (sources_of(&t.part.problem)->count == 0) problem_use_term(&t.part.problem, &sponge_term, NULL);
  own_cards(ranks, true);
  run_part(&t, GPU_TRANSFER_AUTO);
  const standin_counts n = standin_count;
  trial_expect_same(&t);
  EXPECT(t.got.report.gpu_transfer == GPU_TRANSFER_NCCL && t.got.report.batch_ticks == 64, "auto did not take NCCL");
  EXPECT(n.nccl_groups_run == trial_crossing_ticks(&t), "%" PRId64 " exchanges", n.nccl_groups_run);
  EXPECT(n.launches <= READING_LAUNCHES && n.graph_launches <= OUTSIDE_THE_LOOP, "%" PRId64 " graphs",
         n.graph_launches);
  trial_free(&t);
}

static void start_small_trial(trial *t, const comm *ranks, cut how) {
  trial_create(t, ranks, (coupled_size){.order = 2, .bricks = 1, .ticks = 8}, 1, "cuda");
  trial_run_whole(t);
  trial_cut(t, how);
  own_cards(ranks, true);
}

static void expect_fallback(trial *t, const char *cause) {
  run_part(t, GPU_TRANSFER_AUTO);
  trial_expect_same(t);
  EXPECT(t->got.report.gpu_transfer == GPU_TRANSFER_HOST, "NCCL was taken, though %s", cause);
  run_part(t, GPU_TRANSFER_NCCL);
  trial_expect_failure(t, BAD_INPUT, cause);
}

static void no_rank_takes_nccl_unless_all_can(const comm *ranks) {
  trial t;
  start_small_trial(&t, ranks, CUT_RANDOM);
  const char *library = standin_nccl_library;
  if (ranks->rank == 1) standin_nccl_library = "libabsent.so";
  expect_fallback(&t, "libabsent.so");
  standin_nccl_library = library;
  node.first_card = ranks->rank / 2;
  expect_fallback(&t, "share a GPU");
  trial_free(&t);
}

static standin_nccl_fault coming_fault;
static void break_nccl(void) {
  standin.nccl = coming_fault;
  node.clock_runs = true;
}

/* Only the silent loss has a time limit, so the others would hang without the alarm. */
static void no_rank_waits_for_ever_for_nccl(const comm *ranks) {
  const bool is_last = ranks->rank == ranks->size - 1;
  trial t;
  start_small_trial(&t, ranks, CUT_RANDOM);
  t.refused_sample =
      comm_reduce_integer(ranks, COMM_MAX, receivers_of(&t.part.problem)->count > 0 ? ranks->rank : 0) == ranks->rank;
  run_part(&t, GPU_TRANSFER_NCCL);
  trial_expect_failure(&t, FAILED, "the disk is full");
  t.refused_sample = 0;

  t.started = break_nccl;
  coming_fault = is_last ? STANDIN_NCCL_LOSES_PEER : STANDIN_NCCL_WORKS;
  run_part(&t, GPU_TRANSFER_NCCL);
  standin.nccl = STANDIN_NCCL_WORKS;
  trial_expect_failure(&t, FAILED, "a peer has gone");

  coming_fault = is_last ? STANDIN_NCCL_IS_SILENT : STANDIN_NCCL_WORKS;
  t.part.problem.comm_timeout = ranks->rank == 0 ? 300 : 0;
  node.clock_runs = false;
  run_part(&t, GPU_TRANSFER_NCCL);
  standin.nccl = STANDIN_NCCL_WORKS;
  trial_expect_failure(&t, FAILED, "comm.timeout");
  trial_free(&t);
}

static void expect_cards(trial *t, int first, int visible, int card, int ranks_per_card) {
  node = (node_state){first, visible, .current_card = -1};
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
  own_cards(ranks, true);
  start_counting();
  run_part(&t, transfer);
  const int64_t first = comm_reduce_integer(ranks, COMM_MAX, ranks->rank == 1 ? calls_before_stepping : 0) + FIRST_CALL;
  int passed_over = 0;
  for (int64_t call = transfer == GPU_TRANSFER_NCCL ? first : 1; call < first + calls;
       call += call < first ? SET_UP_STRIDE : 1) {
    start_counting();
    standin.failing_call = ranks->rank == 1 ? call : 0;
    run_part(&t, transfer);
    if (t.got.status == OK) {
      trial_expect_same(&t);
      passed_over++;
    } else {
      const bool seems_unfit = call == 1 || strstr(t.got.error.message, "cudaFuncSetAttribute") != NULL ||
                               strstr(t.got.error.message, "cudaGetDevice") != NULL;
      trial_expect_failure(&t, seems_unfit ? BAD_INPUT : FAILED, "unknown error");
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
  nccl_replays_long_batches_alike_on_all_ranks(ranks, CUT_CLUSTERS);
  no_rank_takes_nccl_unless_all_can(ranks);
  no_rank_waits_for_ever_for_nccl(ranks);
  each_rank_takes_its_own_card(ranks);
  a_failing_card_ends_all_ranks(ranks, GPU_TRANSFER_NCCL, 20);
  a_failing_card_ends_all_ranks(ranks, GPU_TRANSFER_HOST, 20);
  a_failing_card_ends_all_ranks(ranks, GPU_TRANSFER_DIRECT, 16);
}

int main(void) { return trial_main(run_tests); }
