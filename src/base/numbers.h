/* Small arithmetic that C leaves out. */
#pragma once

#include <math.h>
#include <stdint.h>

#define DEGREE (M_PI / 180) /* In radians. */

/* The length of an array, which must not be a pointer. */
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

static inline int min_int(int a, int b) { return a < b ? a : b; }
static inline int max_int(int a, int b) { return a > b ? a : b; }
static inline int64_t min_int64(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max_int64(int64_t a, int64_t b) { return a > b ? a : b; }

/* Both give `high` if it is below `low`. A NaN counts as `low`, so the result is safe to convert to an integer. */
static inline int64_t clamp_int64(int64_t x, int64_t low, int64_t high) { return min_int64(max_int64(x, low), high); }
static inline double clamp_real(double x, double low, double high) { return fmin(fmax(x, low), high); }

/* The quotient, rounded up, of a count that is not negative and a positive unit. */
static inline int64_t divide_up(int64_t count, int64_t unit) { return (count + unit - 1) / unit; }

/* The greatest absolute value. A NaN is passed over. */
static inline double largest_size(const double *values, int64_t count) {
  double most = 0;
  for (int64_t i = 0; i < count; i++) {
    if (fabs(values[i]) > most) most = fabs(values[i]);
  }
  return most;
}

/* -1, 0 or 1, for the comparators of qsort() and bsearch(). */
static inline int compare_int64(int64_t a, int64_t b) { return (a > b) - (a < b); }
static inline int compare_real(double a, double b) { return (a > b) - (a < b); }
