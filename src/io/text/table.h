/* Splits a line of a text table into items, however it was typed or exported. */
#pragma once

#include <stdbool.h>

enum { TABLE_MAX_LINE = 4096, TABLE_MAX_COLUMNS = 64 };

typedef struct table_row {
  int count;    /* Of items. Those past TABLE_MAX_COLUMNS are counted and not kept. */
  int filled;   /* The count without the empty items at the end. 0 for a blank row. */
  bool comment; /* The line starts with #, % or //, and the items are what follows. */
  const char *items[TABLE_MAX_COLUMNS];
  char storage[TABLE_MAX_LINE + 1];
} table_row;

/* A separator is one of ; | comma and tab, or any run of blanks and tabs, or any run of tabs. */
enum { TABLE_BLANKS = ' ', TABLE_TAB_RUNS = '\v' };

/* The one separator of a whole file's text: that which makes the most numbers of its first rows. */
char table_separator(const char *text);

/* Items may be quoted, and a # after a blank starts a comment. A line without the separator is split at blanks, or
 * else like a header. `line` has at most TABLE_MAX_LINE bytes. */
void table_split_at(const char *line, char separator, table_row *row);

/* The same, at nothing else. */
void table_split_only_at(const char *line, char separator, table_row *row);

/* The same for a line above the rows, which may be written in another way: at the first of the file's separator and
 * ; | tab and comma that gives `least` items, or else at blanks. */
void table_split_header(const char *line, char separator, int least, table_row *row);

/* Of the items that are not TABLE_TEXT. */
int table_count_numbers(const table_row *row);

/* For a format whose items are always between blanks. */
void table_split_at_blanks(const char *line, table_row *row);

/* With a spreadsheet's error, such as #N/A or #DIV/0!. Such a line is no comment. */
bool table_starts_with_error(const char *line);

/* Whether a heading is t or time, in any case and perhaps with a unit. */
bool table_means_time(const char *heading);

/* The last is inf or nan, however it is spelled: no value, but no title either. */
typedef enum table_number_kind { TABLE_TEXT, TABLE_NUMBER, TABLE_AMBIGUOUS, TABLE_NOT_FINITE } table_number_kind;

/* Takes a decimal comma too, unless it might separate thousands, as in 1,234. */
table_number_kind table_number(const char *item, double *out);

/* Whether a number is written like 1,234 with this mark. */
bool table_may_have_thousands(const char *number, char mark);
