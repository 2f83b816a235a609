/* A temporary working directory for one test, files in it, and checks. Any failure here fails the test. */
#pragma once

#include "base/numbers.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* A suite whose tests each start in an empty directory of their own. */
#define ScratchSuite(name) TestSuite(name, .init = scratch_enter, .fini = scratch_leave)

#define expect_contains(text, part) cr_expect(strstr((text), (part)) != NULL, "no \"%s\" in \"%s\"", (part), (text))

#define expect_near(value, wanted, tolerance)                                                                          \
  cr_expect_leq(fabs((value) - (wanted)), (tolerance), "%s is %.12g, not %.12g", #value, (double)(value),              \
                (double)(wanted))

void scratch_enter(void);
void scratch_leave(void);

void write_bytes(const char *path, const char *bytes, size_t size);
void write_text(const char *path, const char *text);
bool exists(const char *path);

/* These two give text that lives until the test ends. */
const char *read_text(const char *path);
__attribute__((format(printf, 1, 2))) const char *formatted(const char *format, ...);

int count_of(const char *text, const char *part);
int count_lines(const char *text);
