/* Counts and times in words. */
#pragma once

#include "base/error.h"

static inline const char *plural(int64_t count) { return count == 1 ? "" : "s"; }

typedef struct duration_text {
  char text[32];
} duration_text;

/* As "3.2 s", "42 s", "5 min 03 s" or "2 h 07 min". */
duration_text duration_of(double seconds);

/* The value of an option, as a whole number. */
status count_read(const char *option, const char *text, int least, int most, int64_t *out, error *err);
