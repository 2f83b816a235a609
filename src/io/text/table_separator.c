/* Settles what separates the items of a file, from its first rows. */
#include "text/table.h"

#include "base/numbers.h"
#include "text/lines.h"

#include <string.h>

enum { ROWS_SEEN = 200 };

typedef struct preview {
  const char *rest; /* Of the text. */
  int rows;         /* The lines so far that had a number. */
  char line[TABLE_MAX_LINE + 1];
  table_row row;
} preview;

/* Takes the next line that is neither blank nor a comment, and splits it at blanks. The last comment before it goes to
 * `above`, unless that is NULL. */
static bool next_line(preview *s, char *above) {
  while (s->rows < ROWS_SEEN && lines_copy_next(&s->rest, s->line, sizeof s->line)) {
    table_split_only_at(s->line, TABLE_BLANKS, &s->row);
    if (s->row.comment && above != NULL) memcpy(above, s->line, strlen(s->line) + 1);
    if (s->row.comment || s->row.filled == 0) continue;
    s->rows += strpbrk(s->line, "0123456789") != NULL;
    return true;
  }
  return false;
}

/* The numbers that a separator gives, less the items in which it leaves what can only be another separator. */
static int merit(const char *line, char separator, table_row *row) {
  if (separator != TABLE_BLANKS && strchr(line, separator) == NULL) return 0;
  table_split_only_at(line, separator, row);
  const int numbers = table_count_numbers(row);
  int strays = 0;
  for (int i = 0; i < row->filled && i < TABLE_MAX_COLUMNS; i++) {
    const char *item = row->items[i];
    strays += strpbrk(item, ";|") != NULL || strcmp(item, ",") == 0;
  }
  return max_int(0, numbers - strays);
}

/* Like "1 234,5". */
static bool looks_like_thousands(const table_row *words) {
  return strlen(words->items[0]) - strspn(words->items[0], "+-") <= 3 && strchr(words->items[0], '.') == NULL &&
         strspn(words->items[1], "0123456789") == 3;
}

/* Whether blanks separate numbers inside one of the items, as when a file mixes them with tabs. */
static bool has_crowded_item(const table_row *row) {
  table_row words;
  for (int i = 0; i < row->filled && i < TABLE_MAX_COLUMNS; i++) {
    table_split_only_at(row->items[i], TABLE_BLANKS, &words);
    if (words.filled >= 2 && table_count_numbers(&words) == words.filled && !looks_like_thousands(&words)) return true;
  }
  return false;
}

/* How many items are not empty: the same in all lines if tabs only align them. */
typedef struct widths {
  int least, most;
} widths;

/* Leaves the line's items in `row`. Returns false if there is no tab between them. */
static bool add_width(const char *line, table_row *row, widths *w) {
  if (strchr(line + strspn(line, " \t"), '\t') == NULL) return false;
  table_split_only_at(line, '\t', row);
  int width = 0;
  for (int i = 0; i < row->filled && i < TABLE_MAX_COLUMNS; i++) width += row->items[i][0] != '\0';
  if (width < 2) return false;
  *w = (widths){min_int(w->least, width), max_int(w->most, width)};
  return true;
}

/* Whether a header names each column but perhaps an index, and every row has as many tabs: as programs write it. */
static bool has_full_rows(const char *text) {
  enum { LEAST_COLUMNS = 4 }; /* With fewer, blanks may separate the others. */
  preview s = {.rest = text};
  int columns = 0;
  bool has_rows = false;
  while (next_line(&s, NULL)) {
    table_split_only_at(s.line, '\t', &s.row);
    if (has_rows || table_count_numbers(&s.row) > 0) {
      if (columns < LEAST_COLUMNS || s.row.count != columns) return false;
      has_rows = true;
      continue;
    }
    columns = s.row.count;
    for (int i = 1; i < s.row.count && i < TABLE_MAX_COLUMNS; i++)
      if (s.row.items[i][0] == '\0') columns = 0;
  }
  return has_rows;
}

/* With tabs, a name may have blanks and an item may be empty. */
static char blanks_or_tabs(const char *text) {
  if (has_full_rows(text)) return '\t';
  preview s = {.rest = text};
  char above[TABLE_MAX_LINE + 1] = "";
  widths w = {TABLE_MAX_LINE, 0};
  bool has_row_with_tabs = false;
  while (next_line(&s, s.rows == 0 ? above : NULL)) {
    const bool has_tabs = add_width(s.line, &s.row, &w);
    if (has_tabs && has_crowded_item(&s.row)) return TABLE_BLANKS;
    has_row_with_tabs |= has_tabs && table_count_numbers(&s.row) > 0;
  }
  if (!has_row_with_tabs) return TABLE_BLANKS;
  add_width(above, &s.row, &w);
  return w.least == w.most ? TABLE_TAB_RUNS : '\t';
}

char table_separator(const char *text) {
  static const char candidates[] = {';', '|', TABLE_BLANKS, ','}; /* Of equal ones, the first counts. */
  int merits[COUNT_OF(candidates)] = {0}, best = 0;
  for (preview s = {.rest = text}; next_line(&s, NULL);)
    for (int i = 0; i < COUNT_OF(candidates); i++) merits[i] += merit(s.line, candidates[i], &s.row);
  for (int i = 1; i < COUNT_OF(candidates); i++)
    if (merits[i] > merits[best]) best = i;
  if (merits[best] == 0 || candidates[best] == TABLE_BLANKS) return blanks_or_tabs(text);
  return candidates[best];
}
