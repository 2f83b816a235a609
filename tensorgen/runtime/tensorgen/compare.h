/* Tests kernels against the same kernels from another back end, on seeded random data, maps and lists. */
#pragma once

#include "tensorgen/loop.h"

#include <stdio.h>

enum { TG_EXIT_SKIPPED = 77 };

/* Finds the largest difference in any argument, relative to that argument's largest value. Inputs have both signs,
 * unless the reference then gives a value that is not finite. Returns false, with a message, if it cannot compare. */
bool tg_compare(const tg_kernel *tested, const tg_kernel *reference, uint64_t seed, double *difference, tg_error *err);

/* Compares every kernel, to 1e-12 in double and 1e-4 in single, and writes a line for each. Returns an exit status:
 * 0, 1, or TG_EXIT_SKIPPED if this machine cannot run the program. */
int tg_compare_all(const tg_program *tested, const tg_program *reference, FILE *log);
