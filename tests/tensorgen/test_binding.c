/* The C library of the Python package, for the sanitizers. test_package.py has its messages. */
#include "binding/call.h"
#include "binding/translate.h"
#include "bounds_simd.h"

#include <criterion/criterion.h>
#include <string.h>

enum { MEAN, LEAST, CORNER, HANGING, GREATEST };

#define MATRIX(values, letter)                                                                                         \
  (&(tg_array){.data = (char *)(values),                                                                               \
               .shape = (int64_t[]){sizeof(values) / sizeof *(values), 3},                                             \
               .strides = (int64_t[]){sizeof *(values), sizeof **(values)},                                            \
               .rank = 2,                                                                                              \
               .item_bytes = sizeof **(values),                                                                        \
               .kind = (letter),                                                                                       \
               .writable = true,                                                                                       \
               .type_name = ""})
#define ONE(value)                                                                                                     \
  (&(tg_array){.data = (char *)&(int32_t){value},                                                                      \
               .shape = (int64_t[]){1},                                                                                \
               .strides = (int64_t[]){4},                                                                              \
               .rank = 1,                                                                                              \
               .item_bytes = 4,                                                                                        \
               .kind = 'i',                                                                                            \
               .type_name = ""})

Test(binding, runs_after_each_kind_of_refusal) {
  float mean[2][3] = {{1, 2, 3}, {3, 2, 1}};
  double least[2][3] = {{9, 9, 9}, {9, 9, 9}}, greatest[2][3] = {{0}}, too_long[3][3] = {{0}};
  int8_t corner[2][3] = {{0, 0, -1}, {0, 2, -2}};
  tg_call *c = tg_call_create(&bounds_simd, 0);
  cr_assert_not_null(c);
  cr_expect_eq(tg_call_run(c), TG_BAD_TYPE);
  cr_expect_eq(tg_call_give(c, MEAN, MATRIX(mean, 'f'), NULL), TG_OK);
  cr_expect_eq(tg_call_give(c, LEAST, MATRIX(mean, 'f'), NULL), TG_BAD_TYPE);
  cr_expect_eq(tg_call_give(c, LEAST, MATRIX(least, 'f'), NULL), TG_OK);
  cr_expect_eq(tg_call_give(c, GREATEST, MATRIX(greatest, 'f'), NULL), TG_OK);
  cr_expect_eq(tg_call_give(c, HANGING, ONE(1), ONE(-1)), TG_BAD_INDEX);
  cr_expect_eq(tg_call_give(c, HANGING, ONE(1), ONE(0)), TG_OK);
  cr_expect_eq(tg_call_give(c, CORNER, MATRIX(corner, 'i'), NULL), TG_BAD_INDEX);
  corner[1][2] = -1;
  cr_expect_eq(tg_call_give(c, CORNER, MATRIX(corner, 'i'), NULL), TG_OK);
  cr_expect_eq(tg_call_run(c), TG_BAD_INDEX);
  corner[1][1] = 0;
  cr_expect_eq(tg_call_give(c, CORNER, MATRIX(corner, 'i'), NULL), TG_OK);
  cr_expect_eq(tg_call_run(c), TG_OK, "%s", tg_call_failure(c));
  cr_expect_eq(tg_call_take(c, LEAST, MATRIX(too_long, 'f')), TG_BAD_VALUE);
  cr_expect_eq(tg_call_take(c, LEAST, MATRIX(least, 'f')), TG_OK);
  cr_expect_arr_eq(least, ((double[]){1, 2, 1, 1, 2, 3}), sizeof least);
  tg_call_destroy(c);
}

Test(binding, translates_and_describes) {
  tg_translation_request request = {.path = "text",
                                    .text = "batched x; kernel k(write x) { x = 1; }",
                                    .backend = "reference",
                                    .arch = "native",
                                    .precision = "double"};
  tg_translation t;
  tg_translate(&request, &t);
  cr_expect(t.error == NULL && strstr(t.source, "tensorgen_program") != NULL && strstr(t.flags, "avx") == NULL);
  tg_translation_free(&t);
  request.backend = "cuda";
  tg_translate(&request, &t);
  cr_expect(t.error != NULL && t.source == NULL);
  tg_translation_free(&t);
  char *description = tg_describe(&bounds_simd);
  cr_expect_not_null(strstr(description, "\"least\", \"storage\": \"pool\", \"mode\": \"min\", \"shape\": [3]"));
  tg_description_free(description);
}
