/* `when` on a number, in conditions.tg. The solver's plasticity takes it through the other back ends. */
#include "arguments.h"
#include "conditions.h"

#include <criterion/criterion.h>

/* It is for the portable architecture in double. */
enum { LANES = 2, ELEMENTS = 3 * LANES };

/* The first block is skipped, or else it would multiply 0 by a NaN. */
Test(conditions, run_a_block_only_if_some_lane_needs_it) {
  argument_set all = {.program = &conditions, .elements = ELEMENTS};
  double y[ELEMENTS] = {1, 2, 3, 4, 5, 6};
  give_values(&all, "x", ELEMENTS, (double[]){-4, -9, 4, 9, 1, 16});
  give_values(&all, "y", ELEMENTS, y);
  run_kernel(&all, "add_large_roots");
  take_values(&all, "y", ELEMENTS, y);
  cr_expect_arr_eq(y, ((double[]){1, 2, 3, 7, 5, 10}), sizeof y);
  free_arguments(&all);
}

/* `twice` is made before the rounds, and must last through them all. */
Test(conditions, stand_inside_the_rounds_of_a_list) {
  argument_set all = {.program = &conditions, .elements = ELEMENTS};
  double y[ELEMENTS] = {0};
  give_values(&all, "x", ELEMENTS, (double[]){1, 2, 3, 4, 5, 6});
  give_values(&all, "y", ELEMENTS, y);
  give_values(&all, "gain", 3, (double[]){-1, 10, 100});
  give_list(&all, "gains", 6, (int64_t[]){0, 0, 0, 1, 3, 4}, (int32_t[]){1, 0, 2, 0, 0, 1});
  run_kernel(&all, "add_positive_gains");
  take_values(&all, "y", ELEMENTS, y);
  cr_expect_arr_eq(y, ((double[]){2 * 110 + 2 * 109, -4, 0, -8, 200, 0}), sizeof y);
  free_arguments(&all);
}
