/* Text that grows as it is written. */
#pragma once

#include "support/context.h"

typedef struct text {
  context *owner;
  char *data; /* Always ends with a NUL. */
  size_t length, capacity;
} text;

text text_new(context *c);
__attribute__((format(printf, 2, 3))) void put(text *t, const char *format, ...);

/* The shortest decimal form that reads back as the same double. */
const char *number_text(context *c, double value);
