/* Random arguments of a kernel, each both packed and as the naive loops see it. */
#pragma once

#include "naive.h"

#include <tensorgen/compare.h>

/* The elements fill more than two blocks at any number of lanes, and the last in part. */
enum { ELEMENTS = 35, ROUNDINGS = 128 };

typedef struct data {
  int64_t count;   /* Of elements, records or entries. */
  number *numbers; /* The naive loops' copy. */
  int32_t *entries;
  int first[ELEMENTS + 1]; /* Each element's entries. */
  tg_list list;
  void *packed;
} data;

void *checked(void *memory); /* Aborts on NULL. */
double some_number(void);    /* From 0.25 to 1.25 in size, and exact in single precision. */

/* One for each argument, the same at each call. The maps also suit `other`, which may be NULL. */
data *draw_arguments(const tg_kernel *k, const tg_kernel *other);
void free_data(const tg_kernel *k, data *arguments);

void run_naive(const naive_kernel *naive, const tg_kernel *k, data *arguments);
bool run_packed(const tg_kernel *k, const data *arguments); /* Prints why not. */
double *unpacked(const tg_kernel *k, int argument, const data *d);
double epsilon_of(const tg_program *p);

/* Tries each of the naive kernels, and returns the exit status. */
int test_each(const tg_program *p, bool (*passes)(const tg_kernel *k, const naive_kernel *naive));
