/* text/decimal.h by the C library. bench/features runs a program that has this in its place, to see what it saves. */
#include "text/decimal.h"

#include <stdio.h>
#include <stdlib.h>

char *decimal_print(char *out, double value, int digits) {
  return out + snprintf(out, DECIMAL_ROOM, "%.*g", digits, value == 0 ? 0 : value);
}

double decimal_read(const char *text, char **end) { return strtod(text, end); }
