/* The largest stable cfl, which falls with the order and with the flatness of the cells. */
#include "effort.h"
#include "scene.h"

#include <stdbool.h>

/* Whether noise in two bricks of that height over width, with free surfaces all round, is still losing energy. */
static bool is_stable(material m, double aspect, int order, double cfl) {
  enum { STEPS = 700 };
  const axis across = axis_even(1, 0, 1000);
  const scene_box box = {{across, across, axis_even(2, 0, 2000 * aspect)},
                         {m, m},
                         BOUNDARY_FREE_SURFACE,
                         BOUNDARY_FREE_SURFACE,
                         BOUNDARY_FREE_SURFACE,
                         NULL};
  scene *s = scene_create(&box, order, 1, 1);
  s->problem.cfl = cfl;
  s->problem.end_time = 2 * STEPS * problem_step_limit(&s->problem, 0);
  return scene_noise_decays(s, STEPS);
}

static double largest_stable_cfl(material m, double aspect, int order) {
  double stable = 0;
  for (int bit = 1; bit <= 8; bit++)
    if (is_stable(m, aspect, order, stable + 1.0 / (1 << bit))) stable += 1.0 / (1 << bit);
  return stable;
}

Test(stability, the_default_cfl_is_stable_on_flat_cells_and_wastes_little) {
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++) {
    if (!effort_covers(order)) continue;
    const double cfl = problem_default_cfl(order);
    for (int fluid = 0; fluid < 2; fluid++) {
      const material m = fluid ? WATER : ROCK;
      cr_expect(is_stable(m, 1, order, cfl) && is_stable(m, 0.001, order, cfl), "order %d", order);
      cr_expect(!is_stable(m, 0.001, order, 1.4 * cfl), "order %d", order);
      if (THOROUGH)
        cr_log_info("order %d, %s: stable up to a cfl of %.3f on cubes, %.3f at 10 to 1, and %.3f at 1000 to 1", order,
                    fluid ? "fluid" : "solid", largest_stable_cfl(m, 1, order), largest_stable_cfl(m, 0.1, order),
                    largest_stable_cfl(m, 0.001, order));
    }
  }
}
