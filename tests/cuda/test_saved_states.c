/* An adjoint run keeps its snapshots on the card as far as they fit, and gives the same gradient wherever they are. */
#include "runs.h"

#include "physics/gradient.h"

enum { CELLS = 48, MOST_SAMPLES = 64 };

typedef struct reversed {
  adjoint_report report;
  size_t card_bytes;
  int64_t bytes_to_host;
  double gradient[CELLS][CELL_PARAMETERS];
} reversed;

static status drop_sample(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                          error *err) {
  (void)context, (void)receiver, (void)sample, (void)values, (void)err;
  return OK;
}

/* Of the sum of all samples. */
static reversed run_backwards(void) {
  static double seeds[COUPLED_RECEIVERS * MOST_SAMPLES * COMPONENTS];
  for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) seeds[i] = 1;
  coupled c;
  error err = {{0}};
  adjoint *a = NULL;
  SUCCEEDS(coupled_create(&c, (coupled_size){.order = 2, .bricks = 1, .ticks = 128}, "cuda", &err));
  SUCCEEDS(adjoint_create(with_sink(&c.problem, (sample_sink){.take = drop_sample}), 0, &a, &err));
  reversed r = {adjoint_describe(a), standin_held.device_bytes, -standin_count.bytes_to_host, {{0}}};
  while (!adjoint_describe(a).forward_done) SUCCEEDS(adjoint_forward(a, &err));
  while (!adjoint_describe(a).backward_done) SUCCEEDS(gradient_backward(a, seeds, &err));
  r.bytes_to_host += standin_count.bytes_to_host;
  SUCCEEDS(adjoint_cell_gradient(a, r.gradient, &err));
  adjoint_destroy(a);
  coupled_free(&c);
  assert_clean();
  return r;
}

Test(snapshots, stay_on_the_card_as_far_as_they_fit) {
  error err;
  if (adjoint_supports(&(problem){.physics = &wave_physics, .order = 2, .backend = "cuda"}, &err) != OK)
    cr_skip_test("%s", err.message);
  const reversed roomy = run_backwards();
  cr_assert_geq(roomy.report.plan.states, 3);
  cr_expect_eq(roomy.report.states_on_gpu, roomy.report.plan.states);
  standin.memory = roomy.card_bytes - (size_t)(roomy.report.plan.bytes / 8);
  const reversed tight = run_backwards();
  const int64_t on_gpu = tight.report.states_on_gpu;
  cr_expect(0 < on_gpu && on_gpu < tight.report.plan.states, "%d of %d", (int)on_gpu, (int)tight.report.plan.states);
  cr_expect_gt(tight.bytes_to_host, roomy.bytes_to_host);
  for (int cell = 0; cell < CELLS; cell++) {
    for (int k = 0; k < CELL_PARAMETERS; k++) cr_assert_eq(tight.gradient[cell][k], roomy.gradient[cell][k]);
  }
  cr_expect_neq(roomy.gradient[CELLS / 2][PARAMETER_VP], 0);
}
