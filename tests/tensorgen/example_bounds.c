/* examples/bounds.tg against the C library's fmin and fmax. */
#include "arguments.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

enum { N = 3, CORNERS = 3, ELEMENTS = 83, NODES = 21, HANGING = 5 };

extern const tg_program EXAMPLE_bounds;

typedef struct mesh {
  double mean[ELEMENTS][N], least[NODES][N], greatest[NODES][N];
  int32_t corner[ELEMENTS][CORNERS];
} mesh;

static const int64_t owner[HANGING] = {0, 0, 7, 40, 82};
static const int32_t hanging[HANGING] = {18, 19, 18, 3, 19};

/* No element reaches the last node. */
static mesh mesh_at_random(void) {
  mesh m;
  fill_at_random(*m.mean, sizeof m.mean);
  fill_at_random(*m.least, sizeof m.least);
  fill_at_random(*m.greatest, sizeof m.greatest);
  for (int e = 0; e < ELEMENTS; e++) {
    for (int c = 0; c < CORNERS; c++) m.corner[e][c] = (e * e + c * (e % 4)) % 19 - 1;
  }
  return m;
}

static void run_around(mesh *m) {
  argument_set all = {.program = &EXAMPLE_bounds, .elements = ELEMENTS};
  give_values(&all, "mean", ELEMENTS, *m->mean);
  give_values(&all, "least", NODES, *m->least);
  give_values(&all, "greatest", NODES, *m->greatest);
  give_map(&all, "corner", *m->corner);
  give_list(&all, "hanging", HANGING, owner, hanging);
  run_kernel(&all, "around");
  take_values(&all, "least", NODES, *m->least);
  take_values(&all, "greatest", NODES, *m->greatest);
  free_arguments(&all);
}

static void count_at(mesh *m, int64_t element, int32_t node) {
  for (int u = 0; u < N && node != TG_NO_RECORD; u++) {
    m->least[node][u] = fmin(m->least[node][u], m->mean[element][u]);
    m->greatest[node][u] = fmax(m->greatest[node][u], m->mean[element][u]);
  }
}

Test(bounds, are_those_of_the_elements_around_each_node) {
  mesh got = mesh_at_random(), expected = got;
  run_around(&got);
  for (int i = 0; i < ELEMENTS * CORNERS; i++)
    count_at(&expected, i / CORNERS, expected.corner[i / CORNERS][i % CORNERS]);
  for (int i = 0; i < HANGING; i++) count_at(&expected, owner[i], hanging[i]);
  cr_expect_arr_eq(got.least, expected.least, sizeof got.least);
  cr_expect_arr_eq(got.greatest, expected.greatest, sizeof got.greatest);
}

Test(bounds, pass_a_nan_on_and_tell_the_zeros_apart) {
  mesh m = mesh_at_random();
  memset(m.mean, 0, sizeof m.mean);
  memset(m.corner, 0, sizeof m.corner);
  m.mean[30][0] = -NAN;
  m.mean[31][1] = -INFINITY, m.mean[60][1] = INFINITY;
  m.least[0][2] = m.greatest[0][2] = -0.0;
  run_around(&m);
  cr_expect_arr_eq(m.least[0], ((double[]){NAN, -INFINITY, -0.0}), sizeof m.least[0]);
  cr_expect_arr_eq(m.greatest[0], ((double[]){NAN, INFINITY, 0.0}), sizeof m.greatest[0]);
}
