#include "base/hash.h"
#include "base/numbers.h"
#include "text/decimal.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int count_wrong_prints(double value) {
  static const int all_digits[] = {1, 9, 12, 15, 17};
  int wrong = 0;
  for (int i = 0; i < COUNT_OF(all_digits); i++) {
    char ours[DECIMAL_ROOM + 1], theirs[DECIMAL_ROOM];
    *decimal_print(ours, value, all_digits[i]) = '\0';
    snprintf(theirs, sizeof theirs, "%.*g", all_digits[i], value == 0 ? 0 : value);
    wrong += strcmp(ours, theirs) != 0;
  }
  return wrong;
}

Test(decimal, prints_any_bits_as_printf_does) {
  int wrong = 0;
  for (uint64_t i = 0, bits = 1; i < 30000; i++) {
    double value = 0;
    bits = hash_bytes(bits, &i, sizeof i);
    memcpy(&value, &bits, sizeof value);
    wrong += count_wrong_prints(value) + count_wrong_prints(ldexp((double)(bits >> 11), (int)(i % 100) - 90));
  }
  cr_expect_eq(wrong, 0);
}

Test(decimal, prints_ties_and_edges_as_printf_does) {
  static const double edges[] = {0, -0.0, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, INFINITY, -INFINITY, NAN, 9.5, 999999999.5};
  int wrong = 0;
  for (int i = 0; i < COUNT_OF(edges); i++) wrong += count_wrong_prints(edges[i]);
  for (int k = -308; k <= 308; k++) {
    const double power = pow(10, k);
    wrong += count_wrong_prints(nextafter(power, 0)) + count_wrong_prints(-power) +
             count_wrong_prints(nextafter(power, INFINITY)) + count_wrong_prints(ldexp(1, 3 * k));
  }
  for (int i = 0; i < 2000; i++) wrong += count_wrong_prints(i * 0.01) + count_wrong_prints(1e8 + i / 8.0);
  cr_expect_eq(wrong, 0);
}

static bool is_misread(const char *text) {
  char *our_end = NULL, *their_end = NULL;
  const double ours = decimal_read(text, &our_end), theirs = strtod(text, &their_end);
  const bool same = isnan(theirs) ? isnan(ours) : ours == theirs && !signbit(ours) == !signbit(theirs);
  return !same || our_end != their_end;
}

Test(decimal, reads_any_text_as_strtod_does) {
  static const char *const edges[] = {"",
                                      "-",
                                      ".",
                                      "-0",
                                      "0e+999",
                                      "1.",
                                      ".5",
                                      "1e",
                                      "1e+",
                                      "1e5",
                                      "1e-5x",
                                      "0x10",
                                      "0X1p3",
                                      "+1.5E3 2",
                                      "+-1",
                                      "1E",
                                      "2.5e3.1",
                                      "1.5.2",
                                      "7,5",
                                      "1e+ 5",
                                      "nan",
                                      "-inf",
                                      " 1",
                                      "9007199254740993",
                                      "9007199254740995",
                                      "1e+23",
                                      "1.7976931348623157e+308",
                                      "1.8e+308",
                                      "2.2250738585072011e-308",
                                      "4.9e-324",
                                      "1e-400",
                                      "0.99999999999999999",
                                      "18446744073709551616",
                                      "0.00000000000000000000000012345",
                                      "1e+99999999999999999999"};
  for (int i = 0; i < COUNT_OF(edges); i++) cr_expect_not(is_misread(edges[i]), "%s", edges[i]);
  int wrong = 0;
  for (uint64_t i = 0, bits = 1; i < 100000; i++) {
    char text[DECIMAL_ROOM + 1];
    double value = 0;
    bits = hash_bytes(bits, &i, sizeof i);
    memcpy(&value, &bits, sizeof value);
    if (i % 2 == 0) value = ldexp((double)(bits >> 11), (int)(i % 100) - 90);
    *decimal_print(text, value, 1 + (int)(i % DECIMAL_MOST_DIGITS)) = '\0';
    wrong += is_misread(text);
    snprintf(text, sizeof text, i % 2 == 0 ? "%.*f " : "%+.*E,", (int)(i % 12), value);
    wrong += is_misread(text);
  }
  cr_expect_eq(wrong, 0);
}
