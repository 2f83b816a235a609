#include "comm/total.h"

#include <math.h>

/* The terms become fixed-point numbers, whose digits are summed exactly. There is room for 2^37 terms. */
enum { DIGITS = 3, DIGIT_BITS = 26 };

double total_of(const comm *ranks, const double *terms, int64_t count) {
  double largest = 0;
  for (int64_t i = 0; i < count; i++) largest = isnan(terms[i]) ? INFINITY : fmax(largest, fabs(terms[i]));
  largest = comm_reduce_real(ranks, COMM_MAX, largest);
  if (largest == 0 || isinf(largest)) return largest;
  const int exponent = ilogb(largest) + 1;
  int64_t sums[DIGITS] = {0};
  for (int64_t i = 0; i < count; i++) {
    double rest = ldexp(terms[i], -exponent);
    for (int place = 0; place < DIGITS; place++) {
      rest *= 1 << DIGIT_BITS;
      const int64_t digit = (int64_t)rest;
      sums[place] += digit;
      rest -= (double)digit;
    }
  }
  comm_reduce_integers(ranks, COMM_SUM, sums, DIGITS);
  double total = 0;
  for (int place = DIGITS - 1; place >= 0; place--) total = (total + (double)sums[place]) / (1 << DIGIT_BITS);
  return ldexp(total, exponent);
}
