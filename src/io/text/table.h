/* Splits a line of a text table into fields, however it was typed or exported. */
#pragma once

#include <stdbool.h>

enum { TABLE_MAX_LINE = 4096, TABLE_MAX_FIELDS = 64 };

typedef struct table_row {
  int count;    /* Of fields. Those past TABLE_MAX_FIELDS are counted and not kept. */
  int filled;   /* The count without the empty fields at the end. 0 for a blank row. */
  bool comment; /* The line starts with #, % or //, and the fields are what follows. */
  const char *fields[TABLE_MAX_FIELDS];
  char storage[TABLE_MAX_LINE + 1];
} table_row;

/* The separator is the first of ; | tab and comma that gives three fields or more, or else blanks. Fields may be
 * quoted, and a # after a blank starts a comment. `line` has at most TABLE_MAX_LINE bytes. */
void table_split(const char *line, table_row *row);

/* The same, for a table that has as few as `least` columns. */
void table_split_into(const char *line, int least, table_row *row);

/* The same, at any run of blanks. */
void table_split_at_blanks(const char *line, table_row *row);

/* With a spreadsheet's error, such as #N/A or #DIV/0!. Such a line is no comment. */
bool table_starts_with_error(const char *line);

/* Whether a heading is t or time, in any case and perhaps with a unit. */
bool table_means_time(const char *heading);

typedef enum table_number_kind { TABLE_TEXT, TABLE_NUMBER, TABLE_AMBIGUOUS } table_number_kind;

/* Takes a decimal comma too, unless it might separate thousands, as in 1,234. */
table_number_kind table_number(const char *field, double *out);

/* Whether a number is written like 1,234 with this mark. */
bool table_may_have_thousands(const char *number, char mark);
