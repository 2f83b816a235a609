/* Most tests here are linked into two programs: a quick one, with orders 2 and 4, and a thorough one. */
#pragma once

#include <stdbool.h>

extern const bool THOROUGH;

/* Whether this program tests that order. The thorough one says so when it leaves out an order that the build lacks. */
bool effort_covers(int order);

/* For a test of one order: 4 in the quick program, and 6 in the thorough one, which skips the test without it. */
int effort_order(void);
