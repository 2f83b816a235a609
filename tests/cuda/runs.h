/* The coupled case inside a Criterion test: any error fails the test. */
#pragma once

#include "coupled.h"
#include "standin.h"

#include <criterion/criterion.h>

/* Asserts that a call, whose last argument is `&err`, succeeds. */
#define SUCCEEDS(call) cr_assert_eq(call, OK, "%s", err.message)

void start_run(coupled *c, coupled_size size, const char *backend);
void finish_run(coupled *c);
void whole_run(coupled *c, coupled_size size, const char *backend);
void advance_run(coupled *c, int64_t ticks);

bool same_bits(const coupled *a, const coupled *b);

/* Nothing is left on the stand-in, and none of its rules was broken. */
void assert_clean(void);
