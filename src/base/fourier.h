/* The fast Fourier transform, with the kernel exp(-i omega t). `n` is a power of two. */
#pragma once

#include <complex.h>
#include <stdint.h>

/* Sets turns[k] = exp(-i pi k / n), for k below n. The transforms need that table. */
void fourier_tabulate(double complex *turns, int64_t n);

/* In place. */
void fourier_transform(double complex *x, int64_t n, const double complex *turns);

/* Of 2 n real values, held in pairs as n complex ones, this leaves the lines 0 to n. `x` has room for them. */
void fourier_transform_real(double complex *x, int64_t n, const double complex *turns);
