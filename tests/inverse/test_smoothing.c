#include "inverse/smoothing.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static void smooth(const double lengths[3], smoothed_cell *cells, int count) {
  error err;
  cr_assert_eq(smooth_cells(NULL, lengths, cells, count, &err), OK);
}

Test(smoothing, spreads_a_point_to_a_gaussian) {
  enum { SIDE = 25, COUNT = SIDE * SIDE * SIDE };
  static smoothed_cell cells[COUNT];
  const double lengths[3] = {200, 200, 50}, middle[3] = {130, -4e6, -77};
  for (int i = 0; i < COUNT; i++) {
    const int steps[3] = {i % SIDE - SIDE / 2, i / SIDE % SIDE - SIDE / 2, i / (SIDE * SIDE) - SIDE / 2};
    cells[i] = (smoothed_cell){.volume = 7, .values = {i == COUNT / 2}};
    for (int d = 0; d < 3; d++) cells[i].center[d] = middle[d] + steps[d] * lengths[d] / 2;
  }
  smooth(lengths, cells, COUNT);
  const double peak = pow(2 * sqrt(2 * M_PI), -3);
  double variances[3] = {0};
  for (const smoothed_cell *c = cells; c < cells + COUNT; c++) {
    double squares = 0;
    for (int d = 0; d < 3; d++) {
      const double square = pow((c->center[d] - middle[d]) / lengths[d], 2);
      variances[d] += square * c->values[0];
      squares += square;
    }
    cr_assert_float_eq(c->values[0], peak * exp(-squares / 2), 0.06 * peak);
  }
  for (int d = 0; d < 3; d++) cr_expect_float_eq(variances[d], 1, 1e-3);
}

enum { SCATTERED = 300 };

/* The volumes differ a millionfold. The first value has a constant density in each medium. */
static void scatter(smoothed_cell cells[SCATTERED]) {
  for (int i = 0; i < SCATTERED; i++) {
    const double volume = pow(1e3, sin(5.0 * i * i));
    cells[i] = (smoothed_cell){{900 * sin(i), 700 * sin(2.0 * i * i), 400 * sin(3.0 * i * i)},
                               volume,
                               {(1 + i % 2) * volume, sin(7.0 * i * i), 1e-20 * cos(11.0 * i * i)},
                               i % 2};
  }
}

Test(smoothing, keeps_constants_and_sums_and_is_symmetric) {
  smoothed_cell before[SCATTERED], after[SCATTERED];
  scatter(before);
  scatter(after);
  smooth((const double[]){300, 300, 300}, after, SCATTERED);
  double lost = 0, one_way = 0, other_way = 0, kept = 0, whole = 0;
  for (int i = 0; i < SCATTERED; i++) {
    const double *given = before[i].values, *found = after[i].values, volume = before[i].volume;
    cr_assert_float_eq(found[0] / given[0], 1, 1e-12);
    lost += found[1] - given[1];
    one_way += found[1] * given[2] / volume;
    other_way += found[2] * given[1] / volume;
    kept += found[1] * given[1] / volume;
    whole += given[1] * given[1] / volume;
  }
  cr_expect_float_eq(lost, 0, 1e-12);
  cr_expect_float_eq(one_way / other_way, 1, 1e-10);
  cr_expect(kept > 0 && kept < 0.1 * whole);
}

Test(smoothing, has_the_same_bits_in_any_order_and_leaves_what_is_no_number) {
  smoothed_cell forth[SCATTERED], back[SCATTERED];
  scatter(forth);
  forth[5].values[1] = NAN;
  for (int i = 0; i < SCATTERED; i++) back[SCATTERED - 1 - i] = forth[i];
  smooth((const double[]){300, 300, 100}, forth, SCATTERED);
  smooth((const double[]){300, 300, 100}, back, SCATTERED);
  for (int i = 0; i < SCATTERED; i++)
    cr_assert(i == 5 ? isnan(forth[i].values[1]) : forth[i].values[1] == back[SCATTERED - 1 - i].values[1]);
}

Test(smoothing, changes_nothing_over_a_length_far_below_the_cells) {
  smoothed_cell before[SCATTERED], after[SCATTERED];
  scatter(before);
  scatter(after);
  smooth((const double[]){1e-6, 1e-6, 1e-6}, after, SCATTERED);
  for (int i = 0; i < SCATTERED; i++) cr_assert_float_eq(after[i].values[1], before[i].values[1], 1e-12);
}
