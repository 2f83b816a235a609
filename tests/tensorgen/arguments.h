/* A program's arguments by name, for tests that call kernels. Any failure here fails the test. */
#pragma once

#include <tensorgen/loop.h>

enum { MAX_ARGUMENTS = 16 };

/* Start one as {&program, elements}. Kernels share the arguments that have the same name. */
typedef struct argument_set {
  const tg_program *program;
  int64_t elements;
  int count;
  struct {
    const tg_argument *argument;
    void *packed;
  } known[MAX_ARGUMENTS];
} argument_set;

/* `count` is of elements or records. NULL values give zeros. Values may be given again. These skip the test if the CPU
 * cannot run the program. */
void give_values(argument_set *all, const char *name, int64_t count, const double *values);
void give_map(argument_set *all, const char *name, const int32_t *entries);
void give_list(argument_set *all, const char *name, int64_t count, const int64_t *owner, const int32_t *entries);
void take_values(const argument_set *all, const char *name, int64_t count, double *values);

/* Lists the arguments in the kernel's order. */
const tg_kernel *bind_kernel(const argument_set *all, const char *name, void *bound[MAX_ARGUMENTS]);
void run_kernel(const argument_set *all, const char *name);
void free_arguments(argument_set *all);

/* Fills with seeded values from -1 to 1 that are exact in single precision. */
void fill_at_random(double *values, size_t bytes);

/* For results near 1: 1e-12 in double, and 1e-4 in single. */
double tolerance_of(const tg_program *p);
