/* The proxy solves a real problem while it is timed. */
#include "proxy/proxy.h"
#include "scene.h"

static proxy_result run(int order, precision p, int64_t elements) {
  proxy_result result;
  MUST(proxy_run(&(proxy_request){.order = order, .precision = p, .elements = elements, .steps = 20}, &result, &err));
  cr_log_info("the proxy at order %d on %d cells is off by %.1e", order, (int)result.elements, result.error);
  cr_expect(result.flops_per_update > 0 && result.bytes_per_element > 0);
  return result;
}

Test(proxy, its_error_is_small_and_falls_with_the_order) {
  const proxy_result low = run(2, PRECISION_DOUBLE, 3072), high = run(4, PRECISION_DOUBLE, 3072);
  cr_expect_eq(high.elements, 3072);
  cr_expect(0 < high.error && high.error < 0.01 && high.error < low.error / 10);
  cr_expect_float_eq(run(4, PRECISION_SINGLE, 3072).error, high.error, 1e-5);
}

Test(proxy, every_solid_carries_the_same_waves_with_more_work) {
  proxy_result results[PROXY_MEDIA];
  for (proxy_medium m = 0; m <= PROXY_ANISOTROPIC; m++) {
    MUST(proxy_run(&(proxy_request){.order = 2, .elements = 384, .steps = 5, .medium = m}, &results[m], &err));
    cr_expect_float_eq(results[m].error, results[0].error, 1e-9);
    if (m != PROXY_ELASTIC) cr_expect_gt(results[m].flops_per_update, results[0].flops_per_update);
  }
}

Test(proxy, a_fluid_carries_the_p_wave_with_less_work) {
  proxy_result fluid;
  MUST(proxy_run(&(proxy_request){.order = 4, .elements = 3072, .steps = 20, .medium = PROXY_ACOUSTIC}, &fluid, &err));
  cr_expect(0 < fluid.error && fluid.error < 0.01, "%g", fluid.error);
  cr_expect_lt(fluid.flops_per_update, run(4, PRECISION_DOUBLE, 6).flops_per_update / 2);
}

Test(proxy, a_ladder_of_clusters_carries_the_same_waves_with_fewer_updates) {
  proxy_result r;
  MUST(proxy_run(&(proxy_request){.order = 4, .elements = 3072, .steps = 20, .ladder = true}, &r, &err));
  cr_expect_eq(r.clusters, 4);
  cr_expect(0 < r.error && r.error < 0.01, "%g", r.error);
  cr_expect_eq(r.steps % (1 << (r.clusters - 1)), 0);
  cr_expect_gt(r.updates, r.elements * r.steps >> (r.clusters - 1));
  cr_expect_lt(r.updates, r.elements * r.steps / 2);
}

Test(proxy, a_ladder_fits_any_box) {
  for (int64_t elements = 1; elements < 3000; elements += elements / 2 + 1) {
    proxy_result r;
    MUST(proxy_run(&(proxy_request){.order = 2, .elements = elements, .steps = 1, .ladder = true}, &r, &err));
    cr_expect_eq(r.clusters > 1, r.elements > 6);
  }
}

Test(proxy, a_longer_timing_leaves_the_error_alone) {
  proxy_result r;
  MUST(proxy_run(&(proxy_request){.order = 2, .elements = 384, .steps = 20, .seconds = 1}, &r, &err));
  cr_expect_eq(r.error, run(2, PRECISION_DOUBLE, 384).error);
  cr_expect(r.steps > 20 || r.seconds >= 1);
  cr_expect_eq(r.updates, 384 * r.steps);
}

/* A side of 4 x 4 bricks has 32 faces, and a slot at order 2 is 3 x 3 doubles. */
Test(proxy, an_exchange_with_itself_sends_the_six_sides_and_keeps_the_waves) {
  for (int ladder = 0; ladder < 2; ladder++) {
    proxy_request request = {.order = 2, .elements = 384, .steps = 20, .ladder = ladder};
    proxy_result plain, looped;
    MUST(proxy_run(&request, &plain, &err));
    request.self_exchange = GPU_TRANSFER_HOST;
    MUST(proxy_run(&request, &looped, &err));
    cr_expect(looped.error == plain.error && plain.halo_bytes == 0 && looped.halo_bytes > 0);
    if (!ladder) cr_expect_eq(looped.halo_bytes, looped.steps * 6 * 32 * 9 * 8);
  }
}

Test(proxy, nccl_is_refused_on_a_cpu) {
  const proxy_request request = {
      .order = 2, .backend = "simd", .elements = 6, .steps = 1, .self_exchange = GPU_TRANSFER_NCCL};
  error err;
  cr_expect_eq(proxy_run(&request, &(proxy_result){0}, &err), BAD_INPUT);
  cr_expect_str_eq(err.message, "NCCL needs a GPU; give --self-exchange host");
}
