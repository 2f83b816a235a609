/* The layout of arguments, the loop over elements, and the comparison of back ends, on small.tg. */
#include "arguments.h"
#include "small_reference.h"
#include "small_simd.h"
#include "small_wrong.h"

#include <criterion/criterion.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <tensorgen/compare.h>

/* small_simd is for the portable architecture in single precision. */
enum { LANES = 4 };

static const tg_argument *argument_of(const char *kernel, const char *name) {
  const tg_kernel *k = tg_find_kernel(&small_simd, kernel);
  return &k->arguments[tg_find_argument(k, name)];
}

Test(runtime, a_program_describes_itself) {
  cr_expect(small_simd.lanes == LANES && small_simd.real_bytes == 4 && small_simd.kernel_count == 5);
  cr_expect_null(tg_find_kernel(&small_simd, "absent"));
  cr_expect_eq(tg_find_argument(small_simd.kernels, "cells"), -1);
  const tg_argument *cells = argument_of("move", "cells");
  cr_expect(cells->storage == TG_POOL && cells->mode == TG_READWRITE && cells->rank == 1 && cells->extents[0] == 3);
  cr_expect_eq(tg_bytes(&small_simd, cells, 5), 5 * 64);
  cr_expect_eq(tg_find_kernel(&small_simd, "scale")->cost.bytes, 6 * 4);
}

Test(runtime, pack_puts_the_lane_last) {
  const tg_argument *a = argument_of("scale", "x");
  cr_assert_eq(tg_bytes(&small_simd, a, 5), 2 * 3 * LANES * sizeof(float));
  float *x = tg_allocate(&small_simd, a, 5), *y = tg_allocate(&small_simd, a, 5);
  cr_assert(x != NULL && y != NULL && (uintptr_t)x % 64 == 0);
  tg_pack(&small_simd, a, x, 3, 2, (double[]){1, 2, 3, 4, 5, 6});
  const float expected[2][3][LANES] = {{{0, 0, 0, 1}, {0, 0, 0, 2}, {0, 0, 0, 3}}, {{4}, {5}, {6}}};
  cr_expect_arr_eq(x, expected, sizeof expected);

  tg_error err;
  double plain[3];
  cr_assert(small_simd_scale(5, x, y, &err));
  tg_unpack(&small_simd, a, y, 4, 1, plain);
  cr_expect(plain[0] == 8 && plain[1] == 10 && plain[2] == 12);
  free(x);
  free(y);
}

Test(runtime, a_list_has_layers_and_keeps_the_order_of_entries) {
  const tg_argument *a = argument_of("collect", "sources");
  tg_list list;
  cr_assert(tg_pack_list(&small_simd, a, 9, 5, (int64_t[]){1, 8, 1, 3, 1}, (int32_t[]){2, 1, 0, 0, 1}, &list));
  const int64_t first[] = {0, 3, 3, 4};
  const int32_t entries[4][LANES] = {{-1, 2, -1, 0}, {-1, 0, -1, -1}, {-1, 1, -1, -1}, {1, -1, -1, -1}};
  cr_expect_arr_eq(list.first, first, sizeof first);
  cr_expect_arr_eq(list.entries, entries, sizeof entries);

  argument_set all = {.program = &small_simd, .elements = 9};
  give_values(&all, "y", 9, NULL);
  give_values(&all, "cells", 3, (double[]){1, 9, 0, 2, 9, 0, 3, 9, 0});
  tg_error err;
  cr_assert(small_simd_collect(9, all.known[0].packed, all.known[1].packed, &(tg_list){0}, &err));
  cr_assert(small_simd_collect(9, all.known[0].packed, all.known[1].packed, &list, &err));
  double y[9][3];
  take_values(&all, "y", 9, *y);
  for (int e = 0; e < 9; e++) cr_expect_eq(y[e][0], e == 1 ? 312 : e == 3 ? 1 : e == 8 ? 2 : 0, "element %d", e);
  tg_list_free(&list);
  free_arguments(&all);
}

/* Returns the first entry of each of four records, as the digits of a number, or -1 if the loop is refused. */
static int moved(const int32_t from[2], const int32_t to[2]) {
  argument_set all = {.program = &small_simd, .elements = 2};
  double cells[4][3] = {{1}, {2}, {3}, {4}};
  give_values(&all, "cells", 4, *cells);
  give_map(&all, "from", from);
  give_map(&all, "to", to);
  void *bound[MAX_ARGUMENTS];
  tg_error err = {""};
  const bool ran = tg_run(bind_kernel(&all, "move", bound), 2, bound, &err);
  take_values(&all, "cells", 4, *cells);
  free_arguments(&all);
  const int digits = (int)(1000 * cells[0][0] + 100 * cells[1][0] + 10 * cells[2][0] + cells[3][0]);
  cr_expect(ran || (digits == 1234 && strstr(err.message, "record 2 of cells") != NULL), "%s", err.message);
  return ran ? digits : -1;
}

Test(runtime, a_loop_refuses_a_write_that_another_element_could_see) {
  cr_expect_eq(moved((int32_t[]){0, 0}, (int32_t[]){2, 3}), 1211);
  cr_expect_eq(moved((int32_t[]){2, TG_NO_RECORD}, (int32_t[]){2, 3}), 1230);
  cr_expect_eq(moved((int32_t[]){0, 1}, (int32_t[]){TG_NO_RECORD, TG_NO_RECORD}), 1234);
  cr_expect_eq(moved((int32_t[]){0, 1}, (int32_t[]){2, 2}), -1);
  cr_expect_eq(moved((int32_t[]){0, 2}, (int32_t[]){2, 3}), -1);
  cr_expect_eq(moved((int32_t[]){2, 0}, (int32_t[]){3, 2}), -1);
}

enum { MANY = 4000 };

/* Returns the number of colours. */
static int deposit(const double *x, const int32_t *to, int threads, double *cells) {
  argument_set all = {.program = &small_simd, .elements = MANY};
  give_values(&all, "x", MANY, x);
  give_values(&all, "cells", MANY, NULL);
  give_map(&all, "to", to);
  void *bound[MAX_ARGUMENTS];
  tg_error err = {""};
  omp_set_num_threads(threads);
  tg_loop *loop = tg_loop_create(bind_kernel(&all, "deposit", bound), MANY, bound, &err);
  cr_assert_not_null(loop, "%s", err.message);
  cr_assert(tg_loop_run(loop, bound));
  const int colours = tg_loop_colours(loop);
  tg_loop_destroy(loop);
  take_values(&all, "cells", MANY, cells);
  free_arguments(&all);
  return colours;
}

Test(runtime, increments_are_coloured_and_give_the_same_bits_on_any_threads) {
  static double x[3 * MANY], alone[3 * MANY], together[3 * MANY], sums[3 * MANY];
  static int32_t to[MANY];
  /* Element e adds to record (e + shift) / width % records. After 64 colours, the rest share one. */
  static const struct {
    int shift, width, records, colours;
  } cases[] = {{0, 1, MANY, 1}, {1, LANES, MANY, 2}, {0, 1, 100 * LANES, 10}, {0, 1, 3, 65}};
  fill_at_random(x, sizeof x);
  for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
    memset(sums, 0, sizeof sums);
    for (int e = 0; e < MANY; e++) to[e] = (e + cases[c].shift) / cases[c].width % cases[c].records;
    for (int i = 0; i < 3 * MANY; i++) sums[3 * to[i / 3] + i % 3] += x[i] / 3;
    cr_expect_eq(deposit(x, to, 1, alone), cases[c].colours);
    deposit(x, to, 2, together);
    cr_expect_arr_eq(alone, together, sizeof alone);
    for (int i = 0; i < 3 * MANY; i++) cr_assert_float_eq(together[i], sums[i], 1e-4);
  }
}

static int compare_all(const tg_program *tested, const char *summary) {
  char log[1024] = "";
  FILE *stream = fmemopen(log, sizeof log, "w");
  cr_assert_not_null(stream);
  const int status = tg_compare_all(tested, &small_reference, stream);
  fclose(stream);
  cr_expect_not_null(strstr(log, summary), "%s", log);
  return status;
}

/* small_wrong errs by 1e-10 in every kernel but `move`. */
Test(runtime, the_comparison_finds_a_slightly_wrong_kernel) {
  cr_expect_eq(compare_all(&small_simd, "5 passed, 0 failed"), 0);
  cr_expect_eq(compare_all(&small_wrong, "1 passed, 4 failed"), 1);
  double difference = 0;
  tg_error err;
  cr_expect_not(tg_compare(&small_simd.kernels[0], &small_reference.kernels[1], 1, &difference, &err));
}

Test(runtime, a_program_for_another_cpu_is_refused) {
  tg_program foreign = small_simd;
  tg_kernel k = foreign.kernels[0];
  foreign.arch = "vax";
  k.program = &foreign;
  tg_error err;
  cr_expect_not(tg_run(&k, 0, (void *[2]){0}, &err));
  cr_expect_not_null(strstr(err.message, "vax"));
  cr_expect_eq(compare_all(&foreign, "skipped"), TG_EXIT_SKIPPED);
}
