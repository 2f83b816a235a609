/* The largest stable cfl, which falls with the order and with the flatness of the cells. */
#include "effort.h"
#include "scene.h"

#include "mesh/build.h"
#include "physics/stable_step.h"
#include "solver/steps.h"

#include <stdbool.h>
#include <string.h>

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
    const double cfl = problem_safe_cfl(order);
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

/* The bounds are 2 over the largest eigenvalue of the whole damping operator, by LAPACK: for a solid and a fluid, and
 * for both in the same cell when it is 20 times flatter. */
Test(stability, a_cells_own_step_is_just_under_its_exact_bound) {
  static const double corners[4][3] = {{0, 0, 0}, {100, 10, 0}, {30, 90, -20}, {40, 20, 70}};
  static const double exact[][4] = {
      [2] = {1.58047e-03, 1.27302e-03, 1.07736e-04, 1.07496e-04}, {9.38392e-04, 7.55166e-04, 6.38769e-05, 6.37588e-05},
      {6.47736e-04, 5.34820e-04, 4.24122e-05, 4.23552e-05},       {4.56695e-04, 3.75649e-04, 2.99162e-05, 2.98794e-05},
      {3.44596e-04, 2.87587e-04, 2.22263e-05, 2.22020e-05},       {2.65399e-04, 2.21534e-04, 1.71191e-05, 1.71011e-05}};
  mesh m;
  MUST(mesh_allocate(&m, 1, 4, &err));
  for (int kind = 0; kind < 4; kind++) {
    memcpy(m.vertices, corners, sizeof corners);
    for (int k = 0; k < 4; k++) m.cells[0][k] = k, m.vertices[k][2] /= kind < 2 ? 1 : 20;
    const cell_geometry g = mesh_cell_geometry(&m, 0);
    for (int order = MIN_ORDER; order <= MAX_ORDER; order++) {
      const double share = stable_step(order, &g, 6000, kind % 2 == 0 ? 3464 : 0) / exact[order][kind];
      cr_expect(share > 0.92 && share < 1, "order %d, kind %d: %g", order, kind, share);
    }
  }
  mesh_free(&m);
}
