#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 };

text text_new(context *c) { return (text){c, NEW(c, char, FIRST_CAPACITY), 0, FIRST_CAPACITY}; }

void put(text *t, const char *format, ...) {
  for (;;) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(t->data + t->length, t->capacity - t->length, format, arguments);
    va_end(arguments);
    if (t->length + length < t->capacity) {
      t->length += length;
      return;
    }
    t->capacity = 2 * (t->length + length + 1);
    t->data = memcpy(NEW(t->owner, char, (int64_t)t->capacity), t->data, t->length);
  }
}

const char *number_text(context *c, double value) {
  char digits[32];
  for (int precision = 15; precision <= 17; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, value);
    if (strtod(digits, NULL) == value) break;
  }
  return printed(c, "%s", digits);
}
