/* A sum whose bits do not depend on the order of its terms, or on how they are shared among ranks. */
#pragma once

#include "comm/comm.h"

/* The terms become fixed-point numbers, whose digits are summed exactly. There is room for 2^37 terms. */
enum { EXACT_DIGITS = 3, EXACT_DIGIT_BITS = 26 };

/* Starts zeroed. */
typedef struct exact_sum {
  int64_t digits[EXACT_DIGITS];
} exact_sum;

/* For a term between -1 and 1. It is cut off below 2^-78. */
static inline void exact_sum_add(exact_sum *sum, double addend) {
  for (int place = 0; place < EXACT_DIGITS; place++) {
    addend *= 1 << EXACT_DIGIT_BITS;
    const int64_t digit = (int64_t)addend;
    sum->digits[place] += digit;
    addend -= (double)digit;
  }
}

static inline void exact_sum_join(exact_sum *sum, const exact_sum *other) {
  for (int place = 0; place < EXACT_DIGITS; place++) sum->digits[place] += other->digits[place];
}

double exact_sum_value(const exact_sum *sum);

/* Collective. Each term is cut off below 2^-77 of the largest. Infinite if any term is not finite. */
double total_of(const comm *ranks, const double *terms, int64_t count);
