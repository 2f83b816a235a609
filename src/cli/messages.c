#include "messages.h"

#include "base/error.h"

#include <ctype.h>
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
