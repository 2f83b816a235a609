#include "base/fourier.h"

#include <math.h>

/* C's own product checks for infinities, and is slow. */
static double complex times(double complex a, double complex b) {
  return CMPLX(creal(a) * creal(b) - cimag(a) * cimag(b), creal(a) * cimag(b) + cimag(a) * creal(b));
}

void fourier_tabulate(double complex *turns, int64_t n) {
  turns[0] = 1;
  for (int64_t known = 1; known < n; known *= 2) {
    const double complex step = cexp(-I * M_PI * (double)known / (double)n);
    for (int64_t k = 0; k < known; k++) turns[known + k] = times(step, turns[k]);
  }
}

void fourier_transform(double complex *x, int64_t n, const double complex *turns) {
  /* `reversed` is i with its bits in the opposite order. */
  for (int64_t i = 1, reversed = 0; i < n; i++) {
    int64_t bit = n / 2;
    for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit; /* The carry of adding 1. */
    reversed ^= bit;
    if (i > reversed) continue;
    const double complex kept = x[i];
    x[i] = x[reversed];
    x[reversed] = kept;
  }
  for (int64_t half = 1; half < n; half *= 2) {
    const int64_t stride = n / half;
    for (double complex *pair = x; pair < x + n; pair += 2 * half) {
      for (int64_t k = 0; k < half; k++) {
        const double complex odd = times(turns[k * stride], pair[k + half]);
        pair[k + half] = pair[k] - odd;
        pair[k] += odd;
      }
    }
  }
}

void fourier_transform_real(double complex *x, int64_t n, const double complex *turns) {
  fourier_transform(x, n, turns);
  x[n] = x[0];
  for (int64_t k = 0; k <= n / 2; k++) {
    const double complex even = 0.5 * (x[k] + conj(x[n - k]));
    const double complex odd = times(turns[k], times(CMPLX(0, -0.5), x[k] - conj(x[n - k])));
    x[k] = even + odd;
    x[n - k] = conj(even - odd);
  }
}
