#include "effort.h"
#include "scene.h"

#include <criterion/criterion.h>

const bool THOROUGH = true;

bool effort_covers(int order) {
  const axis side = axis_even(1, 0, 1000);
  scene *s = scene_create(&(scene_box){.axes = {side, side, side}, .media = {ROCK, ROCK}}, order, 1, 1);
  error err;
  const bool lacking = solver_create(&s->problem, (sample_sink){0}, &s->solver, &err) == BAD_INPUT;
  if (lacking) cr_log_info("order %d is skipped: %s", order, err.message);
  scene_destroy(s);
  return !lacking;
}

int effort_order(void) {
  if (!effort_covers(6)) cr_skip_test("this build lacks order 6");
  return 6;
}
