#include "base/alloc.h"
#include "base/error.h"
#include "base/numbers.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

Test(error, puts_the_place_first_and_leaves_out_what_is_unknown) {
  error err;
  cr_assert_eq(fail_at(&err, BAD_INPUT, "a.yaml", 5000000000, "found %d", 3), BAD_INPUT);
  cr_assert_str_eq(err.message, "a.yaml:5000000000: found 3");
  error_set(&err, "a.yaml", 0, "empty");
  cr_assert_str_eq(err.message, "a.yaml: empty");
  cr_assert_eq(fail(&err, FAILED, "100%% lost"), FAILED);
  cr_assert_str_eq(err.message, "100% lost");
}

Test(error, can_wrap_its_own_message) {
  error err;
  error_set(&err, NULL, 0, "inner");
  error_set(&err, "a.yaml", 2, "outer: %s", err.message);
  cr_assert_str_eq(err.message, "a.yaml:2: outer: inner");
}

Test(error, a_long_path_leaves_room_for_the_cause) {
  char path[3000] = "";
  memset(path, 'p', sizeof path - 1);
  error err;
  error_set(&err, path, 7, "the cause %s", path);
  cr_assert_not_null(strstr(err.message, ":7: the cause"));
  cr_assert_eq(strlen(err.message), sizeof err.message - 1);
}

Test(alloc, an_array_is_zeroed_and_null_only_on_failure) {
  int *none = alloc_array(0, sizeof *none), *some = alloc_array(100, sizeof *some);
  cr_assert(none != NULL && some != NULL);
  for (int i = 0; i < 100; i++) cr_assert_eq(some[i], 0);
  cr_assert_null(alloc_array(-1, 1));
  free(none);
  free(some);
}

Test(alloc, growing_keeps_the_items_and_moves_them_seldom) {
  int *items = NULL, growths = 0;
  int64_t capacity = 0;
  for (int i = 0; i < 10000; i++) {
    const int64_t before = capacity;
    items = alloc_grow(items, &capacity, i + 1, sizeof *items);
    cr_assert(items != NULL && capacity > i);
    growths += capacity != before;
    items[i] = i;
  }
  for (int i = 0; i < 10000; i++) cr_assert_eq(items[i], i);
  cr_assert_leq(growths, 14);
  items = alloc_grow(items, &capacity, 1000000, sizeof *items);
  cr_assert_geq(capacity, 1000000);
  free(items);
}

Test(alloc, pages_are_aligned_zeroed_and_writable_to_their_end) {
  const size_t sizes[] = {0, 1, 4096, (2 << 20) - 1, 2 << 20, (5 << 20) + 3};
  for (int i = 0; i < COUNT_OF(sizes); i++) {
    unsigned char *pages = alloc_pages(sizes[i]), any = 0;
    cr_assert(pages != NULL && (uintptr_t)pages % 64 == 0);
    for (size_t b = 0; b < sizes[i]; b++) any |= pages[b];
    cr_assert_eq(any, 0);
    memset(pages, 0xff, sizes[i]);
    alloc_pages_free(pages, sizes[i]);
    alloc_pages_free(NULL, sizes[i]);
  }
}

Test(alloc, the_peak_counts_bytes_that_were_touched) {
  const size_t bytes = 64 << 20;
  char *pages = alloc_pages(bytes);
  cr_assert_not_null(pages);
  memset(pages, 1, bytes);
  alloc_pages_free(pages, bytes);
  cr_assert_geq(alloc_peak_bytes(), (int64_t)bytes);
  cr_assert_lt(alloc_peak_bytes(), alloc_machine_bytes());
}

Test(numbers, a_clamp_settles_a_nan_and_crossed_ends) {
  cr_expect(clamp_real(-3, 1, 2) == 1 && clamp_real(1.5, 1, 2) == 1.5 && clamp_real(INFINITY, 1, 2) == 2);
  cr_expect_eq(clamp_real(NAN, 1, 2), 1);
  cr_expect(clamp_real(5, 1, 0) == 0 && clamp_int64(5, 1, 0) == 0);
}

Test(numbers, comparison_does_not_overflow) {
  cr_expect(compare_int64(INT64_MIN, INT64_MAX) == -1 && compare_int64(INT64_MAX, -1) == 1 && compare_int64(7, 7) == 0);
}
