/* The exponential, the logarithm and the hyperbolic tangent of a vector. vector.h includes it.
 *
 * Each takes out a power of two, and sums a Taylor series of the rest (Cody and Waite's reduction). There is no branch,
 * so a result does not depend on its lane or on the other lanes. */
#pragma once

#if TG_REAL_BYTES == 8
typedef uint64_t tg_word;
enum { TG_FRACTION_BITS = 52, TG_EXPONENT_BIAS = 1023, TG_EXP_TERMS = 12, TG_LOG_TERMS = 10 };
#else
typedef uint32_t tg_word;
enum { TG_FRACTION_BITS = 23, TG_EXPONENT_BIAS = 127, TG_EXP_TERMS = 6, TG_LOG_TERMS = 4 };
#endif
typedef tg_word tg_words __attribute__((vector_size(TG_VECTOR_BYTES)));

#define TG_NUMBER(x) tg_splat((tg_real)(x))

/* Adding this rounds to a whole number, which then stands in the lowest bits. */
#define TG_ROUNDER TG_NUMBER((tg_word)3 << (TG_FRACTION_BITS - 1))

/* log 2 in two parts. The first is so short that its product with an exponent is exact. */
#define TG_LOG2_HIGH 0x1.62e4p-1
#define TG_LOG2_LOW 0x1.7f7d1cf79abcap-20

/* For an even count of terms. The even and the odd ones are summed apart, which halves the wait. */
TG_INLINE tg_vector tg_polynomial(const double *coefficient, int terms, tg_vector x) {
  const tg_vector square = x * x;
  tg_vector even = TG_NUMBER(coefficient[terms - 2]);
  tg_vector odd = TG_NUMBER(coefficient[terms - 1]);
  TG_UNROLL for (int n = terms - 4; n >= 0; n -= 2) {
    even = tg_multiply_add(even, square, TG_NUMBER(coefficient[n]));
    odd = tg_multiply_add(odd, square, TG_NUMBER(coefficient[n + 1]));
  }
  return tg_multiply_add(odd, x, even);
}

/* Both pass a NaN on. */
TG_INLINE tg_vector tg_at_most(tg_vector x, tg_vector limit) { return tg_select((tg_mask)(x > limit), limit, x); }
TG_INLINE tg_vector tg_at_least(tg_vector x, tg_vector limit) { return tg_select((tg_mask)(x < limit), limit, x); }

/* For a whole n for which that is a normal number. */
TG_INLINE tg_vector tg_power_of_two(tg_vector n) {
  return (tg_vector)((tg_words)(n + (TG_ROUNDER + TG_NUMBER(TG_EXPONENT_BIAS))) << (int)TG_FRACTION_BITS);
}

/* x 2^n, for an x near 1. It may overflow or underflow. */
TG_INLINE tg_vector tg_scale(tg_vector x, tg_vector n) {
#if TG_VECTOR_BYTES == 64 && TG_REAL_BYTES == 8
  return _mm512_scalef_pd(x, n);
#elif TG_VECTOR_BYTES == 64
  return _mm512_scalef_ps(x, n);
#else
  const tg_vector half = tg_multiply_add(n, TG_NUMBER(0.5), TG_ROUNDER) - TG_ROUNDER;
  return x * tg_power_of_two(half) * tg_power_of_two(n - half);
#endif
}

/* exp(x) is 2^n times 1 more than the result. */
TG_INLINE tg_vector tg_reduced_expm1(tg_vector x, tg_vector *n) {
  static const double series[] = {1. / 2,       1. / 6,        1. / 24,        1. / 120,
                                  1. / 720,     1. / 5040,     1. / 40320,     1. / 362880,
                                  1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800};
  *n = tg_multiply_add(x, TG_NUMBER(1 / (TG_LOG2_HIGH + TG_LOG2_LOW)), TG_ROUNDER) - TG_ROUNDER;
  const tg_vector rough = tg_multiply_add(*n, TG_NUMBER(-TG_LOG2_HIGH), x);
  const tg_vector rest = tg_multiply_add(*n, TG_NUMBER(-TG_LOG2_LOW), rough);
  return tg_multiply_add(rest * rest, tg_polynomial(series, TG_EXP_TERMS, rest), rest);
}

static inline tg_vector tg_exp(tg_vector x) {
  const tg_vector out_of_range = TG_NUMBER(TG_EXPONENT_BIAS);
  tg_vector n;
  const tg_vector rest = tg_reduced_expm1(tg_at_least(tg_at_most(x, out_of_range), -out_of_range), &n);
  return tg_scale(rest + TG_NUMBER(1), n);
}

/* e / (e + 2) with e = exp(2 |x|) - 1, which loses nothing for a small x. */
static inline tg_vector tg_tanh(tg_vector x) {
  const tg_vector size = tg_abs(x);
  tg_vector n;
  const tg_vector rest = tg_reduced_expm1(tg_at_most(size + size, TG_NUMBER(40)), &n);
  const tg_vector power = tg_power_of_two(n);
  const tg_vector e = tg_multiply_add(power, rest, power - TG_NUMBER(1));
  const tg_words sign = (tg_words)x ^ (tg_words)size;
  return (tg_vector)((tg_words)(e / (e + TG_NUMBER(2))) | sign);
}

/* A positive x is 2^n times the result, which lies between the roots of 1/2 and of 2. */
TG_INLINE tg_vector tg_reduced_mantissa(tg_vector x, tg_vector *n) {
  const tg_word unit = (tg_word)1 << TG_FRACTION_BITS;
  const tg_mask is_subnormal = (tg_mask)(x < (tg_vector)((tg_words){0} + unit));
  const tg_vector normal = tg_select(is_subnormal, x * TG_NUMBER(unit), x);
  const tg_vector bias =
      tg_select(is_subnormal, TG_NUMBER(TG_EXPONENT_BIAS + TG_FRACTION_BITS), TG_NUMBER(TG_EXPONENT_BIAS));
  const tg_words least = (tg_words)TG_NUMBER(0.70710678);
  const tg_words moved = (tg_words)normal + ((tg_words)TG_NUMBER(1) - least);
  *n = (tg_vector)(moved >> (int)TG_FRACTION_BITS | (tg_words)TG_ROUNDER) - (TG_ROUNDER + bias);
  return (tg_vector)((moved & (unit - 1)) + least);
}

/* log(1 + f) is 2 atanh(s) with s = f / (2 + f), and its first term, 2 s, is f - s f. */
static inline tg_vector tg_log(tg_vector x) {
  static const double series[] = {2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19, 2. / 21};
  tg_vector n;
  const tg_vector mantissa = tg_reduced_mantissa(x, &n);
  const tg_vector f = mantissa - TG_NUMBER(1);
  const tg_vector s = f / (mantissa + TG_NUMBER(1));
  const tg_vector tail = tg_multiply_add(s * s, tg_polynomial(series, TG_LOG_TERMS, s * s), -f);
  const tg_vector rest = tg_multiply_add(s, tail, n * TG_NUMBER(TG_LOG2_LOW)) + f;
  const tg_vector regular = tg_multiply_add(n, TG_NUMBER(TG_LOG2_HIGH), rest);
  const tg_vector zero = TG_NUMBER(0);
  const tg_vector at_an_end = tg_select((tg_mask)(x == zero), TG_NUMBER(-INFINITY), TG_NUMBER(NAN));
  return tg_select((tg_mask)(x > zero), tg_select((tg_mask)(x < TG_NUMBER(INFINITY)), regular, x), at_an_end);
}
