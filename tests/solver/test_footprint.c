/* The memory that is foretold for a solver, against what it then takes. */
#include "mixing.h"
#include "scene.h"

#include "physics/attenuation.h"
#include "solver/footprint.h"

static void expect_footprint(const char *name, material m, int order) {
  const axis side = axis_even(8, 0, 1000), length = axis_even(32, 0, 4000);
  scene *s = scene_create(&(scene_box){.axes = {side, side, length}, .media = {m, m}}, order, 1, 1);
  if (order > 2) MUST(mix_orders(&s->problem, 1U << 2, &s->orders, &err));
  if (material_attenuates(&m)) use_attenuation(&s->problem, &s->terms, attenuation_over(0.1, 10, 1, 3));
  scene_start(s, NULL);
  problem planned = s->problem;
  planned.clusters = scene_clusters(s);
  footprint f;
  MUST(footprint_find(&planned, &f, &err));
  double bytes = 0;
  double *each = NULL;
  MUST(footprint_of_cells(&f, NULL, &each, &err));
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++) bytes += each[cell];
  free(each);
  const double ratio = bytes / (double)solver_describe(s->solver).bytes;
  cr_expect_float_eq(ratio, 1, order > 2 ? 0.02 : 0.005, "%s: %g", name, ratio);
  scene_destroy(s);
}

/* The blocks are full and a multiple of 256 here, and no face is on a boundary, so only a few small tables are left
 * out. */
Test(footprint, counts_all_that_a_cell_takes) {
  expect_footprint("rock", ROCK, 2);
  expect_footprint("water", WATER, 2);
  expect_footprint("rock with a Q", (material){ROCK.rho, ROCK.lambda, ROCK.mu, .qp = 80, .qs = 40}, 2);
  expect_footprint("water with a Q", (material){WATER.rho, WATER.lambda, .qp = 80}, 2);
}

Test(footprint, counts_each_order_and_the_faces_between_them) {
  expect_footprint("rock with a Q", (material){ROCK.rho, ROCK.lambda, ROCK.mu, .qp = 80, .qs = 40}, 4);
  expect_footprint("water", WATER, 4);
}
