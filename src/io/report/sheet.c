#include "report/sheet.h"

#include "text/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_line(sheet *s) {
  const ssize_t length = getline(&s->line, &s->capacity, s->file);
  if (length <= 0 || s->line[length - 1] != '\n') return false;
  s->line[strcspn(s->line, "\r\n")] = '\0';
  return true;
}

/* Takes the first field off *rest, which is NULL after the last, and removes its quotes in place. */
static char *take_field(char **rest) {
  char *field = *rest;
  if (field == NULL || field[0] != '"') return strsep(rest, ",");
  char *from = field + 1, *to = field;
  while (*from != '\0' && (*from != '"' || *++from == '"')) *to++ = *from++;
  *rest = *from == ',' ? from + 1 : NULL;
  *to = '\0';
  return field;
}

static void split(char *line, const char *fields[SHEET_MAX_COLUMNS]) {
  for (int i = 0; i < SHEET_MAX_COLUMNS; i++) fields[i] = take_field(&line);
}

status sheet_open(const char *path, sheet *out, error *err) {
  *out = (sheet){.path = path, .file = fopen(path, "r"), .rows = -1, .row = -1};
  while (out->file != NULL && read_line(out)) out->rows++;
  if (out->file == NULL || ferror(out->file) || fseek(out->file, 0, SEEK_SET) != 0)
    return fail_at(err, BAD_INPUT, path, 0, "cannot read: %s", strerror(errno));
  if (!read_line(out)) return OK;
  out->header = strdup(out->line);
  split(out->header, out->names);
  return out->header != NULL ? OK : fail_memory(err);
}

bool sheet_next(sheet *s) {
  if (s->row + 1 >= s->rows || !read_line(s)) return false;
  split(s->line, s->fields);
  s->row++;
  return true;
}

const char *sheet_text(const sheet *s, const char *column) {
  for (int i = 0; i < SHEET_MAX_COLUMNS && s->names[i] != NULL && s->fields[i] != NULL; i++) {
    if (strcmp(s->names[i], column) == 0) return s->fields[i];
  }
  return "";
}

double sheet_number(const sheet *s, const char *column) {
  double value = 0;
  return text_number(sheet_text(s, column), &value) ? value : NAN;
}

status sheet_position(const sheet *s, double position[3], error *err) {
  for (int d = 0; d < 3; d++) {
    position[d] = sheet_number(s, (const char *[]){"x", "y", "z"}[d]);
    if (isnan(position[d]))
      return fail_at(err, BAD_INPUT, s->path, s->row + 2, "has no number for %c; restore the file, or remove it",
                     "xyz"[d]);
  }
  return OK;
}

void sheet_close(sheet *s) {
  if (s->file != NULL) fclose(s->file);
  free(s->header);
  free(s->line);
  *s = (sheet){0};
}
