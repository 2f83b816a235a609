/* What the naive loops are written in. */
#pragma once

#include <stdint.h>

/* The rounding error of a value is at most a small multiple of epsilon times `scale`, in whatever order it is summed.
 * `slope` is its derivative in one direction, and has a scale too. */
typedef struct number {
  double value, scale, slope, slope_scale;
} number;

typedef struct element element;

typedef struct naive_kernel {
  const char *name;
  void (*run)(const element *e);
} naive_kernel;

extern const naive_kernel naive_kernels[]; /* Ends with a NULL name. */

/* data.c */
void *argument(const element *e, const char *name);
int list_length(const element *e, const char *name);
const int32_t *list_entry(const element *e, const char *name, int at);

/* naive.c. For no record, in_pool points at a zero that nobody else sees. */
number *in_pool(number *pool, int size, int32_t record, int offset);
number exact(double value), lowest(void), highest(void);
number plus(number a, number b), minus(number a, number b), times(number a, number b), second(number a, number b);
number larger(number a, number b), smaller(number a, number b);

/* These include the guards that expressions.c puts around the arguments. */
number of_abs(number a), of_sin(number a), of_cos(number a), of_tanh(number a), of_sqrt(number a), of_log(number a);
number of_exp(number a), of_finite(number a), of_floor(number a);
number of_divide(number a, number b), of_pow(number a, number b);
number of_less(number a, number b), of_greater(number a, number b);
