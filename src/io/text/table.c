#include "text/table.h"

#include "base/numbers.h"
#include "text/text.h"

#include <string.h>
#include <strings.h>

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static bool separates(char c, char separator) { return separator == ' ' ? is_blank(c) : c == separator; }

static const char *skip_padding(const char *at, char separator) {
  while (is_blank(*at) && (separator == ' ' || *at != separator)) at++;
  return at;
}

/* Copies what is between the quotes at `at`, where a doubled quote is one. Returns what follows them. */
static const char *copy_quoted(const char *at, char **to) {
  const char quote = *at++;
  for (; *at != '\0'; at++) {
    if (*at == quote && *++at != quote) break;
    *(*to)++ = *at;
  }
  return at;
}

/* Copies one field and returns where it ends. A unit in brackets stays with the word before it, as in "x (m)". */
static const char *copy_field(const char *at, char separator, char **to) {
  const char *start = *to;
  if ((*at == '"' || *at == '\'') && strchr(at + 1, *at) != NULL) at = copy_quoted(at, to);
  for (; *at != '\0'; at++) {
    const bool unit = at[0] == ' ' && (at[1] == '(' || at[1] == '[');
    if (separates(*at, separator) && !unit) break;
    *(*to)++ = *at;
  }
  while (*to > start && is_blank((*to)[-1])) --*to;
  *(*to)++ = '\0';
  return at;
}

bool table_starts_with_error(const char *line) {
  static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  for (int i = 0; i < COUNT_OF(errors); i++)
    if (strncmp(line, errors[i], strlen(errors[i])) == 0) return true;
  return false;
}

/* Copies the line without the marks that make all of it a comment, and without a comment at its end. */
static bool strip_comment(const char *line, char *out) {
  const char *first = line + strspn(line, " \t");
  const bool comment =
      (*first == '#' && !table_starts_with_error(first)) || *first == '%' || strncmp(first, "//", 2) == 0;
  const char *start = comment ? first + strspn(first, "#%/") : line, *end = start;
  for (bool quoted = false; *end != '\0' && (quoted || !is_blank(end[0]) || end[1] != '#'); end++)
    quoted ^= *end == '"';
  memcpy(out, start, (size_t)(end - start));
  out[end - start] = '\0';
  return comment;
}

static void split(const char *line, char separator, table_row *row) {
  char text[TABLE_MAX_LINE + 1] = "", *to = row->storage;
  row->comment = strip_comment(line, text);
  row->count = row->filled = 0;
  for (const char *at = text;; at++) {
    const char *field = to;
    at = copy_field(skip_padding(at, separator), separator, &to);
    if (row->count < TABLE_MAX_FIELDS) row->fields[row->count] = field;
    row->count++;
    if (field[0] != '\0') row->filled = row->count;
    if (*at == '\0') return;
  }
}

void table_split_at_blanks(const char *line, table_row *row) { split(line, ' ', row); }

void table_split(const char *line, table_row *row) { table_split_into(line, 3, row); }

void table_split_into(const char *line, int least, table_row *row) {
  for (const char *separator = ";|\t,"; *separator != '\0'; separator++) {
    if (strchr(line, *separator) == NULL) continue;
    split(line, *separator, row);
    if (row->filled >= least || row->filled == 0) return;
  }
  table_split_at_blanks(line, row);
}

bool table_may_have_thousands(const char *number, char mark) {
  const char *digits = number + strspn(number, "+-"), *at = strchr(number, mark);
  return at != NULL && at - digits <= 3 && *digits > '0' && strspn(at + 1, "0123456789") == 3 && at[4] == '\0';
}

bool table_means_time(const char *heading) {
  const size_t length = strcspn(heading, " _([");
  return (length == 1 || length == 4) && strncasecmp(heading, "time", length) == 0;
}

table_number_kind table_number(const char *field, double *out) {
  if (text_number(field, out)) return TABLE_NUMBER;
  char copy[64] = "";
  text_append(copy, sizeof copy, "%s", field);
  char *comma = strchr(copy, ',');
  if (comma == NULL || strlen(field) >= sizeof copy) return TABLE_TEXT;
  *comma = '.';
  if (!text_number(copy, out)) return TABLE_TEXT;
  return table_may_have_thousands(field, ',') ? TABLE_AMBIGUOUS : TABLE_NUMBER;
}
