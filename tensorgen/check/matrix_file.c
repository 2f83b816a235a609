#include "check/matrix_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char separators[] = " \t\r\n,;";

typedef struct reader {
  context *owner;
  place next, last;
} reader;

static bool has_more(reader *r) {
  const char *text = r->next.file->text;
  const char *p = text + r->next.offset;
  while (*p != '\0' && (strchr(separators, *p) != NULL || *p == '#' || *p == '%')) {
    p += *p == '#' || *p == '%' ? strcspn(p, "\r\n") : 1;
  }
  r->next.offset = (int)(p - text);
  return *p != '\0';
}

static double read_number(reader *r) {
  if (!has_more(r)) refuse(r->owner, r->last, "the file ends after this number, but the constant needs more");
  r->last = r->next;
  const char *start = r->next.file->text + r->next.offset;
  char *end = NULL;
  const double value = strtod(start, &end);
  if (end == start || !isfinite(value) || (*end != '\0' && strchr(separators, *end) == NULL && *end != '#')) {
    refuse(r->owner, r->last, "expected a finite number; begin a title or a comment with #");
  }
  r->next.offset += (int)(end - start);
  return value;
}

static int read_whole(reader *r, int least, int most, const char *what) {
  const double value = read_number(r);
  if (value != floor(value) || value < least || value > most) {
    if (least == most) refuse(r->owner, r->last, "%s is %g here, but %d in the constant", what, value, most);
    refuse(r->owner, r->last, "%s must be a whole number from %d to %d", what, least, most);
  }
  return (int)value;
}

static void read_matrix_market(reader *r, tensor *t) {
  const char *text = r->next.file->text;
  const char *banner = printed(r->owner, "%.*s", (int)strcspn(text, "\r\n"), text);
  if (t->rank != 2) refuse(r->owner, t->where, "a Matrix Market file holds a matrix, but this has rank %d", t->rank);
  if (strcasestr(banner, "complex") || strcasestr(banner, "skew") || strcasestr(banner, "hermitian")) {
    refuse(r->owner, r->next, "only real matrices, general or symmetric, can be read");
  }
  const bool symmetric = strcasestr(banner, "symmetric");
  const bool pattern = strcasestr(banner, "pattern");
  const int rows = read_whole(r, t->extent[0], t->extent[0], "the number of rows");
  const int columns = read_whole(r, t->extent[1], t->extent[1], "the number of columns");
  if (symmetric && rows != columns) refuse(r->owner, r->last, "a symmetric matrix must be square");
  const bool coordinate = strcasestr(banner, "coordinate");
  const int stored = symmetric ? rows * (rows + 1) / 2 : t->size;
  const int count = coordinate ? read_whole(r, 0, MAX_TENSOR_SIZE, "the number of entries") : stored;
  for (int n = 0, row = 0, column = 0; n < count; n++) {
    if (coordinate) {
      row = read_whole(r, 1, rows, "the row") - 1;
      column = read_whole(r, 1, columns, "the column") - 1;
    }
    const double value = pattern ? 1 : read_number(r);
    t->values[row * columns + column] += value;
    if (symmetric && row != column) t->values[column * columns + row] += value;
    if (!isfinite(t->values[row * columns + column])) refuse(r->owner, r->last, "this entry's sum is not finite");
    if (++row == rows) { /* An array goes down each column, from the diagonal if it is symmetric. */
      column++;
      row = symmetric ? column : 0;
    }
  }
}

void read_matrix_file(context *c, const source *file, tensor *constant) {
  reader r = {c, {file, 0}, {file, 0}};
  if (strncasecmp(file->text, "%%MatrixMarket", strlen("%%MatrixMarket")) == 0) {
    read_matrix_market(&r, constant);
  } else {
    for (int i = 0; i < constant->size; i++) constant->values[i] = read_number(&r);
  }
  if (has_more(&r)) refuse(c, r.next, "'%s' is full before this; check its extents", constant->name);
}
