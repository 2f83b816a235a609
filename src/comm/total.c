#include "comm/total.h"

#include <math.h>

double exact_sum_value(const exact_sum *sum) {
  double total = 0;
  for (int place = EXACT_DIGITS - 1; place >= 0; place--)
    total = (total + (double)sum->digits[place]) / (1 << EXACT_DIGIT_BITS);
  return total;
}

double total_of(const comm *ranks, const double *terms, int64_t count) {
  double largest = 0;
  for (int64_t i = 0; i < count; i++) largest = isnan(terms[i]) ? INFINITY : fmax(largest, fabs(terms[i]));
  largest = comm_reduce_real(ranks, COMM_MAX, largest);
  if (largest == 0 || isinf(largest)) return largest;
  const int exponent = ilogb(largest) + 1;
  exact_sum sum = {{0}};
  for (int64_t i = 0; i < count; i++) exact_sum_add(&sum, ldexp(terms[i], -exponent));
  comm_reduce_integers(ranks, COMM_SUM, sum.digits, EXACT_DIGITS);
  return ldexp(exact_sum_value(&sum), exponent);
}
