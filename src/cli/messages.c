#include "messages.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

void message_print(const char *kind, const char *format, ...) {
  error line;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line.message, sizeof line.message, format, arguments);
  va_end(arguments);
  for (char *c = line.message; *c != '\0'; c++) {
    if (iscntrl((unsigned char)*c)) *c = '?';
  }
  fprintf(stderr, "seissolc: %s: %s\n", kind, line.message);
}

void message_log(const comm *ranks, const char *label, const char *format, ...) {
  if (comm_rank(ranks) != 0) return;
  char text[2 * PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  fprintf(stderr, "%-10s %s\n", label, text);
}
