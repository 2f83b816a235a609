/* A missing, small or failing card gives an error, and leaves nothing behind. */
#include "runs.h"

#include "base/numbers.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>
#include <tensorgen/cuda.h>

static const coupled_size tiny = {.order = 2, .bricks = 1, .ticks = 8};

/* The caller frees `c`. */
static status try_run(coupled *c, coupled_size size, const char *backend, bool plain_launches, error *err) {
  *err = (error){{0}};
  status st = coupled_create(c, size, backend, err);
  c->problem.plain_launches = plain_launches;
  if (st == OK) st = coupled_start(c, err);
  return st == OK ? coupled_finish(c, err) : st;
}

static void refuses_cuda_and_falls_back(standin_machine machine, const char *cause) {
  coupled c;
  error err;
  standin.machine = machine;
  cr_assert_eq(try_run(&c, tiny, "cuda", false, &err), BAD_INPUT);
  cr_assert(strstr(err.message, cause) != NULL && strstr(err.message, "choose backend") != NULL, "%s", err.message);
  coupled_free(&c);
  whole_run(&c, tiny, "auto");
  cr_assert_str_eq(solver_describe(c.solver).backend, "simd");
  coupled_free(&c);
  assert_clean();
}

Test(failures, no_driver) { refuses_cuda_and_falls_back(STANDIN_NO_DRIVER, "no NVIDIA driver"); }
Test(failures, no_card) { refuses_cuda_and_falls_back(STANDIN_NO_CARD, "no NVIDIA GPU"); }

static void refuses_auto_too(const char *cause, const char *remedy) {
  const char *const names[] = {"auto", "cuda"};
  coupled c;
  error err;
  for (int i = 0; i < 2; i++) {
    cr_assert_eq(try_run(&c, tiny, names[i], false, &err), BAD_INPUT);
    cr_assert(strstr(err.message, cause) && strstr(err.message, remedy) && strstr(err.message, "backend simd"), "%s",
              err.message);
    coupled_free(&c);
  }
  whole_run(&c, tiny, "simd");
  coupled_free(&c);
  assert_clean();
}

Test(failures, auto_does_not_hide_a_gpu_that_cannot_be_used) {
  standin.machine = STANDIN_OLD_DRIVER;
  refuses_auto_too("driver is older", "update it");
  standin.machine = STANDIN_NO_FABRIC_MANAGER;
  refuses_auto_too("not ready", "nvidia-fabricmanager");
  standin.machine = STANDIN_MIXED_DRIVERS;
  refuses_auto_too("different versions", "reboot");
  standin.machine = STANDIN_ONE_CARD;
  standin.card = STANDIN_SM_70;
  refuses_auto_too("capability 7.0", "8.0 is needed");
}

/* The card has just the room for the forward kernels of isotropic rock and of water, at one order. */
Test(failures, only_the_kernels_of_a_run_must_fit_the_card) {
  extern const tg_program waves_o3_double_standin;
  const tg_program *waves = &waves_o3_double_standin;
  for (const tg_kernel *k = waves->kernels; k < waves->kernels + waves->kernel_count; k++) {
    if (strstr(k->name, "reverse") != NULL || strstr(k->name, "anisotropic") != NULL) continue;
    standin.shared_bytes = max_int(standin.shared_bytes, k->device->shared_bytes);
  }
  coupled c;
  error err;
  start_run(&c, (coupled_size){3, 1, 8}, "cuda");
  SUCCEEDS(solver_verify(c.solver, &err));
  finish_run(&c);
  coupled_free(&c);
  SUCCEEDS(coupled_create(&c, (coupled_size){3, 2, 8}, "cuda", &err));
  SUCCEEDS(coupled_enrich(&c, &err));
  cr_assert_eq(coupled_start(&c, &err), BAD_INPUT);
  cr_assert(strstr(err.message, "anisotropic_update needs") && strstr(err.message, "shared memory"), "%s", err.message);
  coupled_free(&c);
  assert_clean();
}

Test(failures, the_self_test_leaves_out_a_kind_that_has_no_cells) {
  int64_t tested[2];
  for (int anisotropic = 0; anisotropic < 2; anisotropic++) {
    coupled c;
    error err;
    SUCCEEDS(coupled_create(&c, (coupled_size){2, 2, 8}, "cuda", &err));
    if (anisotropic) SUCCEEDS(coupled_enrich(&c, &err));
    SUCCEEDS(coupled_start(&c, &err));
    const int64_t before = standin_count.launches;
    SUCCEEDS(solver_verify(c.solver, &err));
    tested[anisotropic] = standin_count.launches - before;
    coupled_free(&c);
  }
  cr_assert(0 < tested[0] && tested[0] < tested[1]);
}

Test(failures, auto_takes_a_card_that_is_there) {
  coupled c;
  start_run(&c, tiny, "auto");
  cr_assert_str_eq(solver_describe(c.solver).backend, "cuda");
  cr_assert_str_eq(solver_describe(c.solver).arch, "fused");
  coupled_free(&c);
}

/* The size in the message that refuses a card with that much memory. */
static double size_asked_for(coupled_size size, size_t memory) {
  coupled c;
  error err;
  standin.memory = memory;
  standin_count = (standin_counts){0};
  cr_assert_eq(try_run(&c, size, "cuda", false, &err), BAD_INPUT, "%s", err.message);
  cr_assert(standin_count.kernels_run == 0 && standin_count.bytes_to_device == 0);
  coupled_free(&c);
  assert_clean();
  const char *needs = strstr(err.message, "needs ");
  cr_assert(needs != NULL && strstr(needs, " GB") != NULL, "%s", err.message);
  return 1e9 * strtod(needs + strlen("needs "), NULL);
}

Test(failures, a_problem_too_big_is_refused_with_the_size_that_it_needs) {
  const coupled_size size = {.order = 4, .bricks = 6, .ticks = 8};
  coupled c;
  start_run(&c, size, "cuda");
  const size_t used = standin_held.device_bytes;
  coupled_free(&c);
  const size_t cards[] = {used / 100, used - 1};
  for (int i = 0; i < 2; i++) {
    const double asked = size_asked_for(size, cards[i]);
    cr_expect(asked >= (double)used && asked <= 1.1 * (double)used, "a card of %zu bytes: asked for %g, but uses %zu",
              cards[i], asked, used);
  }
  standin.memory = used + used / 10;
  start_run(&c, size, "cuda");
  coupled_free(&c);
}

static void assert_reported(status st, const error *err) {
  cr_assert(st != OK && strstr(err->message, cudaGetErrorString(cudaErrorUnknown)) != NULL, "call %d: '%s'",
            (int)standin.failing_call, err->message);
}

static void free_and_check(coupled *c) {
  coupled_free(c);
  cr_assert(standin_held.allocations == 0 && standin_held.handles == 0 && standin_count.broken_rules == 0,
            "after call %d failed", (int)standin.failing_call);
}

Test(failures, of_any_call_in_setting_up_or_cleaning_up) {
  coupled c;
  error err;
  start_run(&c, tiny, "cuda-fused");
  const int64_t setting_up = standin_count.calls;
  coupled_free(&c);
  const int64_t calls = standin_count.calls;
  cr_assert(0 < setting_up && setting_up < calls);
  for (standin.failing_call = 1; standin.failing_call <= calls; standin.failing_call++) {
    standin_count.calls = 0;
    SUCCEEDS(coupled_create(&c, tiny, "cuda-fused", &err));
    const status st = coupled_start(&c, &err);
    if (standin.failing_call <= setting_up) assert_reported(st, &err);
    free_and_check(&c);
  }
}

/* Only the release of a graph that has been instantiated may fail without stopping the run. */
static void fail_each_call_in_stepping(bool plain_launches) {
  coupled good, c;
  error err;
  start_run(&c, tiny, "cuda");
  const int64_t first = standin_count.calls + 1;
  coupled_free(&c);
  standin_count.calls = 0;
  SUCCEEDS(try_run(&good, tiny, "cuda", plain_launches, &err));
  const int64_t last = standin_count.calls, graphs = standin_count.captures;
  solver_destroy(good.solver);
  good.solver = NULL;
  cr_assert_gt(last, first + tiny.ticks);
  int64_t passed_over = 0;
  for (standin.failing_call = first; standin.failing_call <= last; standin.failing_call++) {
    standin_count.calls = 0;
    const status st = try_run(&c, tiny, "cuda", plain_launches, &err);
    if (st != OK || !same_bits(&c, &good)) assert_reported(st, &err);
    passed_over += st == OK;
    free_and_check(&c);
  }
  cr_assert_leq(passed_over, graphs, "%d failures went unnoticed", (int)passed_over);
  coupled_free(&good);
}

Test(failures, of_any_call_in_stepping_with_graphs) { fail_each_call_in_stepping(false); }
Test(failures, of_any_call_in_stepping_without_graphs) { fail_each_call_in_stepping(true); }

Test(failures, an_unstable_run_is_stopped_with_the_message_that_a_cpu_gives) {
  error messages[2], err;
  for (int i = 0; i < 2; i++) {
    coupled c;
    SUCCEEDS(coupled_create(&c, (coupled_size){2, 1, 256}, i == 0 ? "cuda" : "simd", &err));
    c.problem.cfl = 1.2;
    SUCCEEDS(coupled_start(&c, &err));
    cr_assert_eq(coupled_finish(&c, &messages[i]), FAILED);
    coupled_free(&c);
  }
  cr_assert(strstr(messages[0].message, "unstable") != NULL, "%s", messages[0].message);
  cr_assert_str_eq(messages[0].message, messages[1].message);
  assert_clean();
}
