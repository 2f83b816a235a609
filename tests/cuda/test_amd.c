/* The kernels for AMD's cards, on a stand-in with gfx90a's limits and waves, give the bits of those for NVIDIA's. */
#include "runs.h"

#include "physics/gradient.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void create_on(coupled *c, coupled_size size, standin_card card) {
  error err;
  standin.card = card;
  SUCCEEDS(coupled_create(c, size, card == STANDIN_GFX90A ? "hip" : "cuda", &err));
  SUCCEEDS(coupled_enrich(c, &err));
  SUCCEEDS(coupled_compensate(c, &err));
}

Test(amd, a_run_has_the_same_bits) {
  int orders = 0;
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++) {
    error err;
    if (solver_supports(order, PRECISION_DOUBLE, "hip", &err) != OK) continue;
    const coupled_size size = {order, .bricks = order <= 4 ? 2 : 1, .ticks = order <= 4 ? 24 : 8};
    coupled runs[2];
    for (int amd = 0; amd < 2; amd++) {
      create_on(&runs[amd], size, amd ? STANDIN_GFX90A : STANDIN_SM_80);
      SUCCEEDS(coupled_weaken(&runs[amd], &err));
      SUCCEEDS(coupled_start(&runs[amd], &err));
      finish_run(&runs[amd]);
    }
    cr_expect_str_eq(solver_describe(runs[1].solver).backend, "hip");
    cr_expect(same_bits(&runs[0], &runs[1]), "order %d", order);
    for (int amd = 0; amd < 2; amd++) coupled_free(&runs[amd]);
    orders++;
  }
  cr_assert_gt(orders, 0);
  cr_assert_eq(standin_count.partial_warps, 0);
  assert_clean();
}

typedef struct gradient {
  double (*of_cell)[CELL_PARAMETERS];
  size_t bytes;
} gradient;

static status drop_sample(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                          error *err) {
  (void)context, (void)receiver, (void)sample, (void)values, (void)err;
  return OK;
}

/* Of the sum of all samples. */
static gradient gradient_on(standin_card card) {
  enum { MOST_SAMPLES = 4096, SEEDS = COUPLED_RECEIVERS * MOST_SAMPLES * COMPONENTS };
  static double seeds[SEEDS];
  for (int i = 0; i < SEEDS; i++) seeds[i] = 1;
  coupled c;
  error err;
  adjoint *a = NULL;
  create_on(&c, (coupled_size){.order = 2, .bricks = 2, .ticks = 16}, card);
  cr_assert_lt(c.problem.end_time / receivers_of(&c.problem)->interval + 2, MOST_SAMPLES);
  SUCCEEDS(adjoint_create(with_sink(&c.problem, (sample_sink){.take = drop_sample}), 1e9, &a, &err));
  while (!adjoint_describe(a).forward_done) SUCCEEDS(adjoint_forward(a, &err));
  while (!adjoint_describe(a).backward_done) SUCCEEDS(gradient_backward(a, seeds, &err));
  gradient g = {.bytes = (size_t)c.mesh.cell_count * sizeof *g.of_cell};
  g.of_cell = malloc(g.bytes);
  cr_assert_not_null(g.of_cell);
  SUCCEEDS(adjoint_cell_gradient(a, g.of_cell, &err));
  adjoint_destroy(a);
  coupled_free(&c);
  return g;
}

Test(amd, a_gradient_has_the_same_bits) {
  error err;
  if (adjoint_supports(&(problem){.physics = &wave_physics, .order = 2, .backend = "hip"}, &err) != OK)
    cr_skip_test("%s", err.message);
  const gradient nvidia = gradient_on(STANDIN_SM_80), amd = gradient_on(STANDIN_GFX90A);
  size_t felt = 0;
  for (size_t cell = 0; cell < amd.bytes / sizeof *amd.of_cell; cell++)
    felt += fabs(amd.of_cell[cell][PARAMETER_VP]) > 0;
  cr_expect_gt(felt, 10);
  cr_expect_eq(memcmp(nvidia.of_cell, amd.of_cell, amd.bytes), 0);
  free(nvidia.of_cell);
  free(amd.of_cell);
  assert_clean();
}
