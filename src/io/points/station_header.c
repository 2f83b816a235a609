#include "points/station_header.h"

#include "base/numbers.h"

#include <string.h>
#include <strings.h>

/* Passes over a label, as in "# columns: name x y z". */
static void split_header(const char *text, char separator, table_row *row) {
  table_split_header(text, separator, 3, row);
  const char *first = row->items[0];
  if (row->filled < 2 || row->filled > TABLE_MAX_COLUMNS || first[0] == '\0' || first[strlen(first) - 1] != ':') return;
  if (column_of_heading(first) != COLUMNS) return;
  row->count = --row->filled;
  memmove(row->items, row->items + 1, (size_t)row->filled * sizeof *row->items);
}

static bool is_horizontal(column c) {
  return c == COLUMN_X || c == COLUMN_Y || c == COLUMN_LONGITUDE || c == COLUMN_LATITUDE;
}

bool header_offer(station_header *header, const char *text, int64_t line, char separator) {
  table_row row;
  split_header(text, separator, &row);
  if (row.filled > TABLE_MAX_COLUMNS || table_count_numbers(&row) > 0) return false;
  int known = 0, horizontal = 0;
  bool starts_with_x = false;
  for (int i = 0; i < row.filled; i++) {
    const column c = column_of_heading(row.items[i]);
    known += c != COLUMNS && c != COLUMN_LOCATION; /* Which titles have too. */
    if (is_horizontal(c) && horizontal++ == 0) starts_with_x = c == COLUMN_X;
  }
  const bool is_marked = !row.comment || known == row.filled || strchr(text, '|') != NULL;
  const bool is_sure = known >= 3 && horizontal > 0 && is_marked;
  if (!is_sure && horizontal < 2) return false;
  const bool is_worse = header->is_sure && (!is_sure || row.comment);
  if (is_worse) return true;
  *header = (station_header){.line = line, .is_sure = is_sure, .starts_with_x = starts_with_x};
  split_header(text, separator, &header->row);
  return true;
}

bool header_suits(const station_header *header, const table_row *first, char separator) {
  static const char *const prose[] = {"and", "are",    "at",     "for", "in",  "is",
                                      "m",   "meters", "metres", "of",  "the", "then"};
  const table_row *row = &header->row;
  for (int i = 0; i < row->filled; i++)
    for (int k = 0; k < COUNT_OF(prose); k++)
      if (strcasecmp(row->items[i], prose[k]) == 0) return false;
  return separator == TABLE_BLANKS ? row->filled == first->filled : row->filled >= first->filled;
}
