#include "text/lines.h"

#include "text/text.h"

#include <stdlib.h>
#include <string.h>

static status read_one(const line_reader *r, char *line, error *err) {
  if (r->longest > 0 && strlen(line) > r->longest)
    return fail_at(err, BAD_INPUT, r->path, *r->number, "the line is over the limit of %zu bytes", r->longest);
  const status st = r->read(r->context, line, err);
  if (st != OK && r->adds_place) error_set(err, r->path, *r->number, "%s", err->message);
  return st;
}

status lines_read(const line_reader *r, char *text, error *err) {
  *r->number = 0;
  for (char *rest = text; rest != NULL;) {
    ++*r->number;
    TRY(read_one(r, strsep(&rest, "\n"), err));
  }
  return OK;
}

status lines_read_file(const line_reader *r, int max_mib, error *err) {
  char *text = NULL;
  TRY(text_load(r->path, max_mib, &text, err));
  const status st = lines_read(r, text, err);
  free(text);
  return st;
}

bool lines_copy_next(const char **rest, char *line, size_t room) {
  if (**rest == '\0') return false;
  const size_t length = strcspn(*rest, "\n");
  const size_t kept = length < room ? length : 0;
  memcpy(line, *rest, kept);
  line[kept] = '\0';
  *rest += length;
  if (**rest == '\n') ++*rest;
  return true;
}
