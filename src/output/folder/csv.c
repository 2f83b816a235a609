#include "folder/csv.h"

#include "folder/output_file.h"
#include "text/decimal.h"
#include "text/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A spreadsheet would take such a name for a formula, or drop its apostrophe. */
static bool needs_apostrophe(const char *name) {
  return strchr("=+-@'", name[0]) != NULL && !text_number(name, &(double){0});
}

/* Also where a table of receivers would take a part for a comment, for padding or for a quote. */
static bool needs_quotes(const char *name) {
  const bool is_padded = name[0] == ' ' || name[strlen(name) - 1] == ' ';
  return strpbrk(name, ",\"#'") != NULL || name[0] == '%' || is_padded;
}

void csv_print_name(FILE *file, const char *name) {
  const char *quote = needs_quotes(name) ? "\"" : "";
  fprintf(file, "%s%s", quote, needs_apostrophe(name) ? "'" : "");
  for (const char *c = name; *c != '\0'; c++) {
    if (*c == '"') fputc('"', file);
    fputc(*c, file);
  }
  fputs(quote, file);
}

void csv_print_number(FILE *file, double value, int digits, char separator) {
  char text[DECIMAL_ROOM];
  char *end = decimal_print(text, value, digits);
  *end++ = separator;
  fwrite_unlocked(text, 1, (size_t)(end - text), file);
}

static bool read_line(csv_reader *r) {
  const int64_t length = output_read_line(r->file, &r->line, &r->capacity);
  if (length == 0) return false;
  r->line[length > 1 && r->line[length - 2] == '\r' ? length - 2 : length - 1] = '\0';
  return true;
}

/* Takes the first field off *rest, which is NULL after the last, and removes its quotes in place. */
static char *take_field(char **rest) {
  char *field = *rest;
  if (field[0] != '"') {
    char *comma = strchr(field, ',');
    if (comma != NULL) *comma++ = '\0';
    *rest = comma;
    return field;
  }
  char *from = field + 1;
  char *to = field;
  while (*from != '\0') {
    if (*from == '"') {
      from++;
      if (*from != '"') break; /* That was the closing quote; two stand for one. */
    }
    *to++ = *from++;
  }
  *rest = *from == ',' ? from + 1 : NULL;
  *to = '\0';
  return field;
}

static void split(char *line, const char *fields[CSV_MAX_COLUMNS]) {
  for (int i = 0; i < CSV_MAX_COLUMNS && (line != NULL || fields[i] != NULL); i++)
    fields[i] = line != NULL ? take_field(&line) : NULL;
}

static int64_t count_lines(FILE *file) {
  char block[1 << 16];
  int64_t lines = 0;
  for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;) {
    const char *end = block + length;
    for (const char *at = block; (at = memchr(at, '\n', (size_t)(end - at))) != NULL; at++) lines++;
  }
  return lines;
}

status csv_open(const char *path, csv_reader *out, error *err) {
  *out = (csv_reader){.path = path, .file = fopen(path, "r"), .row = -1};
  if (out->file != NULL) setvbuf(out->file, out->buffer, _IOFBF, sizeof out->buffer);
  const int64_t lines = out->file != NULL ? count_lines(out->file) : 0;
  out->rows = lines > 0 ? lines - 1 : 0;
  if (out->file == NULL || ferror(out->file) || fseek(out->file, 0, SEEK_SET) != 0)
    return fail_at(err, BAD_INPUT, path, 0, "cannot read: %s", strerror(errno));
  if (!read_line(out)) return OK;
  out->header = strdup(out->line);
  if (out->header == NULL) return fail_memory(err);
  split(out->header, out->names);
  return OK;
}

bool csv_next(csv_reader *r) {
  if (r->row + 1 >= r->rows || !read_line(r)) return false;
  split(r->line, r->fields);
  r->row++;
  return true;
}

const char *csv_text(const csv_reader *r, const char *column) {
  for (int i = 0; i < CSV_MAX_COLUMNS && r->names[i] != NULL && r->fields[i] != NULL; i++) {
    if (strcmp(r->names[i], column) == 0) return r->fields[i];
  }
  return "";
}

const char *csv_name(const csv_reader *r, const char *column) {
  const char *text = csv_text(r, column);
  return text[0] == '\'' ? text + 1 : text;
}

double csv_number(const csv_reader *r, const char *column) {
  double value = 0;
  return text_number(csv_text(r, column), &value) ? value : NAN;
}

status csv_position(const csv_reader *r, double position[3], error *err) {
  for (int d = 0; d < 3; d++) {
    position[d] = csv_number(r, (const char *[]){"x", "y", "z"}[d]);
    if (isnan(position[d]))
      return fail_at(err, BAD_INPUT, r->path, r->row + 2, "has no number for %c; restore the file, or remove it",
                     "xyz"[d]);
  }
  return OK;
}

void csv_close(csv_reader *r) {
  if (r->file != NULL) fclose(r->file);
  free(r->header);
  free(r->line);
  *r = (csv_reader){0};
}
