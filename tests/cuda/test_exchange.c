/* The exchange on a GPU, with a rank that is its own neighbour. ranks/ has it between several. */
#include "runs.h"

#include "proxy/loopback.h"

#include <cuda_runtime_api.h>
#include <inttypes.h>
#include <string.h>

typedef struct setting {
  gpu_transfer transfer;
  int rate, ticks;
  const char *backend;
  bool plain_launches;
  comm_mode mode;
  bool is_mixed; /* In its orders and its starts. */
} setting;

typedef struct looped {
  coupled run;
  loopback loop;
} looped;

/* Leaves cells of every cluster and kind in both zones. */
static bool cuts_some(const mesh *m, local_index side) { return (side + mesh_neighbour_side(m, side)) % 5 == 0; }

static void create(coupled *c, setting s) {
  error err = {{0}};
  SUCCEEDS(
      coupled_create(c, (coupled_size){s.is_mixed ? 4 : 2, 1, s.ticks}, s.backend != NULL ? s.backend : "cuda", &err));
  c->problem.stepping = (lts_request){.rate = s.rate, .clusters = s.rate == 1 ? 1 : 6 - s.rate};
  c->problem.gpu_transfer = s.transfer;
  c->problem.plain_launches = s.plain_launches;
  c->problem.comm_mode = s.mode;
  if (!s.is_mixed) return;
  SUCCEEDS(coupled_mix(c, &err));
  SUCCEEDS(coupled_delay(c, &err));
}

static void run_uncut(coupled *c, setting s) {
  error err = {{0}};
  create(c, s);
  SUCCEEDS(coupled_start(c, &err));
  finish_run(c);
}

static void create_looped(looped *l, setting s) {
  error err = {{0}};
  create(&l->run, s);
  SUCCEEDS(loopback_create(&l->run.problem, cuts_some, &l->loop, &err));
  l->run.problem = l->loop.problem;
}

static void start_looped(looped *l, setting s) {
  error err = {{0}};
  create_looped(l, s);
  SUCCEEDS(coupled_start(&l->run, &err));
}

static void free_looped(looped *l) {
  coupled_free(&l->run);
  loopback_free(&l->loop);
}

static void expect_same_bits(const coupled *uncut, setting s) {
  looped l;
  start_looped(&l, s);
  finish_run(&l.run);
  cr_expect(same_bits(&l.run, uncut), "transfer %d, rate %d, plain %d, reverse %d", s.transfer, s.rate,
            s.plain_launches, standin.reverse);
  cr_expect_gt(solver_describe(l.run.solver).halo_bytes, 0);
  free_looped(&l);
}

static const gpu_transfer transfers[] = {GPU_TRANSFER_NCCL, GPU_TRANSFER_HOST};

Test(exchange, keeps_the_bits_however_the_streams_run) {
  for (int rate = 1; rate <= 3; rate++) {
    coupled uncut;
    setting s = {.rate = rate, .ticks = 9 * rate};
    run_uncut(&uncut, s);
    for (int variant = 0; variant < 8; variant++) {
      s.transfer = transfers[variant % 2];
      s.plain_launches = variant / 2 % 2;
      standin.reverse = variant / 4;
      expect_same_bits(&uncut, s);
    }
    standin.reverse = false;
    coupled_free(&uncut);
  }
  assert_clean();
}

Test(exchange, keeps_the_bits_of_mixed_orders_that_start_late) {
  coupled uncut;
  setting s = {.rate = 2, .ticks = 24, .is_mixed = true};
  run_uncut(&uncut, s);
  for (int variant = 0; variant < 4; variant++) {
    s.transfer = transfers[variant % 2];
    standin.reverse = variant / 2;
    expect_same_bits(&uncut, s);
  }
  coupled_free(&uncut);
  assert_clean();
}

Test(exchange, keeps_the_bits_on_a_cpu) {
  coupled uncut;
  const setting s = {.rate = 2, .ticks = 16, .backend = "simd"};
  run_uncut(&uncut, s);
  expect_same_bits(&uncut, s);
  coupled_free(&uncut);
}

enum { BATCH = 4 };

/* Leaves one wait out of the batch that begins at tick BATCH. */
static bool is_missed(const coupled *uncut, setting s, int wait, bool reverse) {
  looped l;
  standin.reverse = reverse;
  start_looped(&l, s);
  advance_run(&l.run, BATCH);
  standin_count.priority_waits = 0;
  standin.skipped_wait = wait;
  advance_run(&l.run, BATCH);
  cr_assert_eq(standin_count.priority_waits, 2 * BATCH);
  standin.skipped_wait = 0;
  finish_run(&l.run);
  const bool missed = !same_bits(&l.run, uncut);
  free_looped(&l);
  return missed;
}

/* Two between each tick and the next. The batch's first and last are a fork and a join, which a capture demands. */
Test(exchange, needs_every_wait_between_the_border_and_the_interior) {
  const setting s = {GPU_TRANSFER_NCCL, .rate = 1, .ticks = 3 * BATCH};
  coupled uncut;
  run_uncut(&uncut, s);
  for (int wait = 2; wait < 2 * BATCH; wait++)
    cr_expect(is_missed(&uncut, s, wait, false) || is_missed(&uncut, s, wait, true), "wait %d", wait);
  coupled_free(&uncut);
}

enum { COUNTED_TICKS = 128 };

/* With global steps, once the graphs have been captured. Too few ticks for the watchdog to look. */
static standin_counts steady_counts(gpu_transfer transfer, comm_mode mode) {
  looped l;
  start_looped(&l, (setting){transfer, .rate = 1, .ticks = 512, .mode = mode});
  advance_run(&l.run, 256);
  standin_count = (standin_counts){0};
  advance_run(&l.run, COUNTED_TICKS);
  const standin_counts n = standin_count;
  cr_expect_eq(solver_describe(l.run.solver).gpu_transfer,
               transfer == GPU_TRANSFER_AUTO ? GPU_TRANSFER_NCCL : transfer);
  cr_expect(n.captures == 0 && n.launches == 0);
  cr_log_info("transfer %d, mode %d, a tick: %.3f calls, %.3f graphs, %.3f waits, %.3f kernels", transfer, mode,
              (double)n.calls / COUNTED_TICKS, (double)n.graph_launches / COUNTED_TICKS,
              (double)n.waits / COUNTED_TICKS, (double)n.kernels_run / COUNTED_TICKS);
  free_looped(&l);
  return n;
}

Test(exchange, by_nccl_has_one_graph_and_one_wait_for_64_ticks) {
  const standin_counts n = steady_counts(GPU_TRANSFER_AUTO, COMM_AUTO);
  cr_expect_eq(n.nccl_groups_run, COUNTED_TICKS);
  cr_expect_eq(n.graph_launches, COUNTED_TICKS / 64);
  cr_expect_eq(n.waits, COUNTED_TICKS / 64);
  cr_expect_eq(n.stalls, 1);
  cr_expect_eq(n.kernels_run - n.urgent_kernels_run, 2 * COUNTED_TICKS, "only the interior's two kinds may be behind");
}

Test(exchange, through_the_host_has_the_border_first_too) {
  const standin_counts n = steady_counts(GPU_TRANSFER_HOST, COMM_AUTO);
  cr_expect_eq(n.graph_launches, 3 * COUNTED_TICKS);
  cr_expect_eq(n.stalls, 1, "the interior must be queued before the host waits for the packing");
  cr_expect_eq(n.kernels_run - n.urgent_kernels_run, 2 * COUNTED_TICKS);
}

Test(exchange, blocking_has_one_sequence) {
  cr_expect_eq(steady_counts(GPU_TRANSFER_NCCL, COMM_BLOCKING).urgent_kernels_run, 0);
}

/* `auto` does without NCCL and says why, and `nccl` is refused. */
static void expect_fallback(status refusal, const char *cause) {
  const double timeout = standin.nccl == STANDIN_NCCL_NEVER_JOINS ? 0.01 : 0;
  looped l;
  error err;
  coupled uncut;
  setting s = {GPU_TRANSFER_AUTO, .rate = 1, .ticks = 4};
  run_uncut(&uncut, s);
  create_looped(&l, s);
  l.run.problem.comm_timeout = timeout;
  SUCCEEDS(coupled_start(&l.run, &err));
  finish_run(&l.run);
  const solver_report report = solver_describe(l.run.solver);
  cr_expect(report.gpu_transfer == GPU_TRANSFER_HOST && same_bits(&l.run, &uncut));
  cr_expect(strstr(report.why_not_nccl, cause) != NULL, "%s", report.why_not_nccl);
  free_looped(&l);
  coupled_free(&uncut);
  s.transfer = GPU_TRANSFER_NCCL;
  create_looped(&l, s);
  l.run.problem.comm_timeout = timeout;
  cr_expect_eq(coupled_start(&l.run, &err), refusal);
  cr_expect(strstr(err.message, cause) != NULL && strstr(err.message, "gpu_transfer") != NULL, "%s", err.message);
  free_looped(&l);
}

Test(exchange, without_the_library) {
  standin_nccl_library = "libabsent.so";
  expect_fallback(BAD_INPUT, "libabsent.so");
  assert_clean();
}

Test(exchange, with_another_library_of_that_name) {
  standin_nccl_library = "libm.so.6";
  expect_fallback(BAD_INPUT, "ncclGetVersion");
}

Test(exchange, with_an_old_library) {
  standin.nccl = STANDIN_NCCL_IS_OLD;
  expect_fallback(BAD_INPUT, "older than NCCL 2.14");
}

Test(exchange, with_a_library_that_never_joins) {
  standin.nccl = STANDIN_NCCL_NEVER_JOINS;
  expect_fallback(FAILED, "comm.timeout");
}

Test(exchange, with_a_library_whose_first_message_fails) {
  standin.nccl = STANDIN_NCCL_LOSES_PEER;
  expect_fallback(FAILED, "a peer has gone");
  assert_clean();
}

/* Each call from the library's loading to the end of the first batches. */
Test(exchange, leaves_nothing_behind_whichever_call_fails) {
  const setting s = {GPU_TRANSFER_NCCL, .rate = 1, .ticks = 2, .backend = "cuda-fused"};
  coupled uncut;
  looped l;
  error err;
  run_uncut(&uncut, s);
  solver_destroy(uncut.solver);
  uncut.solver = NULL;
  standin_count.calls = 0;
  start_looped(&l, s);
  const int64_t set_up = standin_count.calls;
  advance_run(&l.run, 1);
  const int64_t calls = standin_count.calls;
  free_looped(&l);
  int passed_over = 0;
  for (int64_t call = 1; call <= calls; call = call == 80 ? set_up : call + 1) {
    standin_count.calls = 0;
    standin.failing_call = call;
    create_looped(&l, s);
    status st = coupled_start(&l.run, &err);
    if (st == OK) st = coupled_finish(&l.run, &err);
    cr_assert(st == OK ? same_bits(&l.run, &uncut) : strstr(err.message, "unknown error") != NULL,
              "call %" PRId64 ": %s", call, err.message);
    passed_over += st == OK;
    free_looped(&l);
    assert_clean();
  }
  cr_expect_leq(passed_over, 1, "only the release of a graph may fail unnoticed");
  coupled_free(&uncut);
}
