/* What the mesh tests share. */
#pragma once

#include "comm/comm.h" /* Before `err` below, which its inline functions would shadow. */
#include "mesh/geometry.h"

#include <criterion/criterion.h>

/* Evenly spread over [0, 1). */
double random_unit(uint64_t *seed);

static inline double between(uint64_t *seed, double low, double high) { return low + (high - low) * random_unit(seed); }

/* Each test is a process of its own, so one error serves them all. */
extern error err;

#define assert_ok(call) cr_assert_eq((call), OK, "%s", err.message)

/* BAD_INPUT, with these words in the message. */
void assert_refused(status st, const char *words);

double total_volume(const mesh *m);
int count_sides(const mesh *m, boundary kind);
int count_group(const mesh *m, int32_t group);

/* Checks from the geometry alone that neighbours touch, or lie opposite, and that their vertices come in the same
 * order. */
void assert_neighbours_agree(const mesh *m);
