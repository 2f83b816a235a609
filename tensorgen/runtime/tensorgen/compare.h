/* Tests kernels against the same kernels from another back end, on seeded random data, maps and lists. */
#pragma once

#include "tensorgen/loop.h"

#include <stdio.h>

enum { TG_EXIT_SKIPPED = 77 };

/* Finds the largest difference in any argument, relative to that argument's largest value. Inputs have both signs,
 * unless the reference then gives a value that is not finite. Returns false, with a message, if it cannot compare. */
bool tg_compare(const tg_kernel *tested, const tg_kernel *reference, uint64_t seed, double *difference, tg_error *err);

static inline double tg_tolerance(const tg_program *p) { return p->real_bytes == sizeof(double) ? 1e-12 : 1e-4; }

/* Compares every kernel, to that tolerance, and writes a line for each. Returns an exit status:
 * 0, 1, or TG_EXIT_SKIPPED if this machine cannot run the program. */
int tg_compare_all(const tg_program *tested, const tg_program *reference, FILE *log);
