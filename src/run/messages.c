#include "run/parts.h"

#include <stdarg.h>

void run_log(const simulation *s, const char *label, const char *format, ...) {
  const run_callbacks *caller = &s->options.callbacks;
  if (comm_rank(s->ranks) != 0 || caller->log == NULL) return;
  char text[2 * PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  caller->log(caller->context, label, text);
}

void run_warn(const simulation *s, const char *format, ...) {
  const run_callbacks *caller = &s->options.callbacks;
  if (comm_rank(s->ranks) != 0 || caller->warn == NULL) return;
  error warning;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(warning.message, sizeof warning.message, format, arguments);
  va_end(arguments);
  caller->warn(caller->context, warning.message);
}
