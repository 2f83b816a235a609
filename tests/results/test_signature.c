#include "checkpoint/signature.h"

#include <criterion/criterion.h>
#include <math.h>

enum { ITEMS = 100000 };

/* Each item has a size and a number. All are off by `noise`, and one of the sizes by `change` as well. */
static signature signed_list(double noise, int64_t changed, double change, bool backwards) {
  signature out = {0};
  for (int64_t n = 0; n < ITEMS; n++) {
    const int64_t i = backwards ? ITEMS - 1 - n : n;
    signer s = signer_of(&out, i);
    sign_size(&s, (2500 + (double)i) * (1 + noise + (i == changed ? change : 0)));
    sign_number(&s, (double)(i % 7) - 3 + noise);
  }
  return out;
}

Test(signature, bears_rounding_in_every_number_and_finds_a_change_in_one) {
  const signature exact = signed_list(0, -1, 0, false), backwards = signed_list(0, -1, 0, true);
  cr_expect_arr_eq(exact.words, backwards.words, sizeof exact.words);
  for (int digits = 9; digits <= 15; digits += 3) {
    const signature rounded = signed_list(pow(10, -digits), -1, 0, false);
    cr_expect(signatures_agree(&exact, &rounded), "at %d digits", digits);
  }
  const signature all_off = signed_list(1e-7, -1, 0, false), one_off = signed_list(0, ITEMS / 3, 1e-5, false);
  cr_expect(!signatures_agree(&exact, &all_off) && !signatures_agree(&exact, &one_off));
}

static signature signed_pair(int64_t id, const char *name, double first, double second) {
  signature out = {0};
  signer s = signer_of(&out, id);
  sign_text(&s, name);
  sign_vector(&s, (double[]){first, second}, 2);
  return out;
}

Test(signature, knows_each_number_by_its_place_and_a_vector_by_its_longest) {
  const signature pair = signed_pair(0, "a", 1e18, 0), rounded = signed_pair(0, "a", 1e18, -100);
  const signature others[] = {signed_pair(1, "a", 1e18, 0),  signed_pair(0, "b", 1e18, 0), signed_pair(0, "a", 0, 1e18),
                              signed_pair(0, "a", -1e18, 0), signed_pair(0, "a", 2e18, 0), signed_pair(0, "a", 0, 0)};
  cr_expect(signatures_agree(&pair, &rounded));
  for (size_t i = 0; i < sizeof others / sizeof *others; i++) cr_expect(!signatures_agree(&pair, &others[i]), "%zu", i);
}
