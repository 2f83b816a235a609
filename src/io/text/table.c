#include "text/table.h"

#include "base/numbers.h"
#include "text/text.h"

#include <string.h>
#include <strings.h>

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool separates(char c, char separator) {
  if (separator == TABLE_BLANKS) return is_blank(c);
  return c == (separator == TABLE_TAB_RUNS ? '\t' : separator);
}

static const char *find_separator(const char *at, char separator) {
  while (*at != '\0' && !separates(*at, separator)) at++;
  return *at != '\0' ? at : NULL;
}

static const char *skip_padding(const char *at, char separator) {
  while (is_blank(*at) && (separator != '\t' || *at != '\t')) at++;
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

static bool is_bracket(char c) { return c == '(' || c == '['; }

/* Copies one item and returns where it ends. A unit in brackets stays with the word before it, as in "x (m)". */
static const char *copy_item(const char *at, char separator, char **to) {
  const bool is_unit = is_bracket(*at);
  if ((*at == '"' || *at == '\'') && strchr(at + 1, *at) != NULL) {
    char *start = *to;
    const char *after = copy_quoted(at, to);
    const char *next = after + strspn(after, " ");
    const bool is_whole = separates(*after, separator) || separates(*next, separator) || *next == '\0';
    if (is_whole || *at == '"') {
      at = after;
    } else {
      *to = start; /* It was an apostrophe. */
    }
  }
  const char *unquoted = *to;
  for (; *at != '\0'; at++) {
    const bool unit_follows = !is_unit && at[0] == ' ' && is_bracket(at[1]);
    if (separates(*at, separator) && !unit_follows) break;
    *(*to)++ = *at;
  }
  while (*to > unquoted && is_blank((*to)[-1])) --*to;
  *(*to)++ = '\0';
  return at;
}

bool table_starts_with_error(const char *line) {
  static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  for (int i = 0; i < COUNT_OF(errors) && *line == '#'; i++)
    if (strncmp(line, errors[i], strlen(errors[i])) == 0) return true;
  return false;
}

/* Whether the item that `at` is in has more than a number before it. */
static bool follows_text(const char *start, const char *at, char separator) {
  const char *first = at;
  while (first > start && !separates(first[-1], separator)) first--;
  while (first < at && strchr(" \t\"0123456789+-.,eE", *first) != NULL) first++;
  return first < at;
}

/* At a blank before a #, unless that is inside an item, as in "Well #7, 10, 20" or "FBA-23 # 12|2001". */
static bool starts_comment(const char *start, const char *at, char separator) {
  if (!is_blank(at[0]) || at[1] != '#') return false;
  if (separator == TABLE_BLANKS || find_separator(at + 1, separator) == NULL) return true;
  if (separator == '|') return false;
  return is_blank(at[2]) || separates(at[0], separator) || !follows_text(start, at, separator);
}

/* The line without the marks that make all of it a comment, and without a comment at its end. It may be in `room`. */
static const char *strip_comment(const char *line, char separator, char *room, bool *is_comment) {
  const char *first = line;
  while (is_blank(*first)) first++;
  *is_comment = (*first == '#' && !table_starts_with_error(first)) || *first == '%' || strncmp(first, "//", 2) == 0;
  const char *start = *is_comment ? first + strspn(first, "#%/") : line;
  if (strchr(start, '#') == NULL) return start;
  const char *end = start;
  for (bool quoted = false; *end != '\0' && (quoted || !starts_comment(start, end, separator)); end++)
    quoted ^= *end == '"';
  room[end - start] = '\0';
  return memcpy(room, start, (size_t)(end - start));
}

void table_split_only_at(const char *line, char separator, table_row *row) {
  char room[TABLE_MAX_LINE + 1], *to = row->storage;
  const char *text = strip_comment(line, separator, room, &row->comment);
  row->count = row->filled = 0;
  for (const char *at = text;; at++) {
    const char *item = to;
    at = copy_item(skip_padding(at, separator), separator, &to);
    if (row->count < TABLE_MAX_COLUMNS) row->items[row->count] = item;
    row->count++;
    if (item[0] != '\0') row->filled = row->count;
    if (*at == '\0') return;
  }
}

void table_split_at(const char *line, char separator, table_row *row) {
  table_split_only_at(line, separator, row);
  if (row->count > 1) return;
  if (separator != TABLE_BLANKS) table_split_only_at(line, TABLE_BLANKS, row);
  if (strpbrk(line, ";|,") != NULL && table_count_numbers(row) < 2) table_split_header(line, TABLE_BLANKS, 3, row);
}

void table_split_header(const char *line, char separator, int least, table_row *row) {
  const char candidates[] = {separator, ';', '|', '\t', ','};
  for (int i = 0; i < COUNT_OF(candidates); i++) {
    if (candidates[i] == TABLE_BLANKS || find_separator(line, candidates[i]) == NULL) continue;
    table_split_only_at(line, candidates[i], row);
    if (row->filled >= least || row->filled == 0) return;
  }
  table_split_only_at(line, TABLE_BLANKS, row);
}

void table_split_at_blanks(const char *line, table_row *row) { table_split_only_at(line, TABLE_BLANKS, row); }

int table_count_numbers(const table_row *row) {
  int count = 0;
  for (int i = 0; i < row->filled && i < TABLE_MAX_COLUMNS; i++)
    count += table_number(row->items[i], &(double){0}) != TABLE_TEXT;
  return count;
}

bool table_may_have_thousands(const char *number, char mark) {
  const char *digits = number + strspn(number, "+-");
  const char *at = strchr(number, mark);
  return at != NULL && at - digits <= 3 && *digits > '0' && strspn(at + 1, "0123456789") == 3 && at[4] == '\0';
}

bool table_means_time(const char *heading) {
  const size_t length = strcspn(heading, " _([");
  return (length == 1 || length == 4) && strncasecmp(heading, "time", length) == 0;
}

static bool is_not_finite(const char *item) {
  static const char *const words[] = {"inf", "infinity", "\u221E", "nan"};
  item += strspn(item, "+-.");
  for (int i = 0; i < COUNT_OF(words); i++)
    if (strcasecmp(item, words[i]) == 0) return true;
  return false;
}

table_number_kind table_number(const char *item, double *out) {
  if (text_number(item, out)) return TABLE_NUMBER;
  if (is_not_finite(item)) return TABLE_NOT_FINITE;
  char copy[64];
  const char *comma = strchr(item, ',');
  if (comma == NULL || !is_digit(comma[1]) || strlen(item) >= sizeof copy) return TABLE_TEXT;
  stpcpy(copy, item);
  copy[comma - item] = '.';
  if (!text_number(copy, out)) return TABLE_TEXT;
  return table_may_have_thousands(item, ',') ? TABLE_AMBIGUOUS : TABLE_NUMBER;
}
