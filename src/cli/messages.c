#include "messages.h"

#include "base/error.h"

#include <ctype.h>
#include <stdio.h>

void message_print(const char *kind, const char *text) {
  error line;
  error_set(&line, NULL, 0, "%s", text);
  for (char *c = line.message; *c != '\0'; c++) {
    if (iscntrl((unsigned char)*c)) *c = '?';
  }
  fprintf(stderr, "seissolc: %s: %s\n", kind, line.message);
}
