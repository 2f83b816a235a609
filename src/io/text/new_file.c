#include "text/new_file.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>

status new_file_open(const char *path, FILE **out, error *err) {
  *out = fopen(path, "wx");
  if (*out != NULL) return OK;
  if (errno == EEXIST)
    return fail_at(err, BAD_INPUT, path, 0, "is there already; remove it, or give another name with -o");
  return fail_at(err, BAD_INPUT, path, 0, "cannot write: %s", strerror(errno));
}

status new_file_close(const char *path, FILE *file, status st, error *err) {
  const bool failed = ferror(file) != 0;
  if ((fclose(file) != 0 || failed) && st == OK)
    st = fail_at(err, FAILED, path, 0, "cannot write: %s", strerror(errno));
  if (st != OK) remove(path);
  return st;
}
