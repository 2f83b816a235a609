/* How a run stops when it cannot go on. */
#include "scene.h"

#include <string.h>

/* A box from 7000 to 8000 on every axis, so that a message's coordinates can be told from its other numbers. */
static scene *small_box(void) {
  const axis side = axis_even(2, 7000, 8000);
  return scene_create(&(scene_box){.axes = {side, side, side}, .media = {ROCK, ROCK}}, 4, 1, 1000);
}

Test(failures, an_unstable_cfl_stops_the_run_early_and_names_the_place) {
  for (int p = PRECISION_DOUBLE; p <= PRECISION_SINGLE; p++) {
    scene *s = small_box();
    s->problem.cfl = 3;
    s->problem.precision = (precision)p;
    const field noise = scene_noise(s);
    scene_start(s, &noise);
    error err = {{0}};
    const int64_t end = solver_describe(s->solver).end_tick;
    cr_assert_eq(solver_advance(s->solver, end, &err), FAILED);
    cr_log_info("%s", err.message);
    cr_expect_lt(solver_describe(s->solver).tick, end / 10);
    cr_expect(strstr(err.message, "[7") != NULL && strstr(err.message, ", 7") != NULL, "no place in: %s", err.message);
    cr_expect(strstr(err.message, "cfl") != NULL, "no remedy in: %s", err.message);
    scene_destroy(s);
  }
}

static status refuse_third(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                           error *err) {
  (void)receiver;
  (void)values;
  *(int64_t *)context = sample;
  return sample < 2 ? OK : fail(err, FAILED, "the disk is full");
}

Test(failures, a_sinks_error_stops_the_run) {
  scene *s = small_box();
  scene_add_receiver(s, (double[]){7100, 7200, 7300});
  receivers_of(&s->problem)->interval = 0.01;
  int64_t last = -1;
  MUST(solver_create(with_sink(&s->problem, (sample_sink){.take = refuse_third, .context = &last}), &s->solver, &err));
  error why = {{0}};
  cr_expect_eq(solver_advance(s->solver, 1000, &why), FAILED);
  cr_expect_str_eq(why.message, "the disk is full");
  cr_expect_eq(last, 2);
  scene_destroy(s);
}

Test(failures, an_unknown_back_end_or_order_is_bad_input) {
  scene *s = small_box();
  error err = {{0}};
  s->problem.backend = "abacus";
  cr_expect_eq(solver_create(&s->problem, &s->solver, &err), BAD_INPUT);
  cr_expect(strstr(err.message, "abacus") != NULL, "%s", err.message);
  s->problem.backend = NULL;
  s->problem.order = MAX_ORDER + 1;
  cr_expect_eq(solver_create(&s->problem, &s->solver, &err), BAD_INPUT);
  cr_expect(strstr(err.message, "order") != NULL, "%s", err.message);
  scene_destroy(s);
}
