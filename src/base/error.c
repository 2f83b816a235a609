#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void error_set(error *err, const char *path, int64_t line, const char *format, ...) {
  error next = {{0}};
  int used = 0;
  if (path != NULL && line > 0) used = snprintf(next.message, sizeof next.message, "%.400s:%" PRId64 ": ", path, line);
  if (path != NULL && line <= 0) used = snprintf(next.message, sizeof next.message, "%.400s: ", path);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(next.message + used, sizeof next.message - (size_t)used, format, arguments);
  va_end(arguments);
  *err = next;
}
