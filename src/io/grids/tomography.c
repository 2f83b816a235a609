#include "grids/tomography.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The numbers in each line: the first and the last corner, the steps, the counts, and the ranges of vp, vs and rho. */
enum { HEADER_LINES = 4, MOST_NUMBERS = 6 };
static const int numbers_in_line[HEADER_LINES] = {6, 3, 3, 6};

/* Returns how many numbers the line starts with, counting no further than one too many. */
static int read_numbers(const char *line, size_t length, double out[MOST_NUMBERS + 1]) {
  char copy[TABLE_MAX_LINE + 1];
  snprintf(copy, sizeof copy, "%.*s", (int)min_int64((int64_t)length, TABLE_MAX_LINE), line);
  table_row row;
  table_split_header(copy, TABLE_BLANKS, 3, &row);
  if (row.comment) return 0;
  if (row.filled > 0 && strpbrk(row.fields[0], " \t") != NULL) table_split_at_blanks(copy, &row);
  int count = 0;
  while (count < row.filled && count <= MOST_NUMBERS && table_number(row.fields[count], &out[count]) == TABLE_NUMBER)
    count++;
  return count;
}

bool tomography_take_header(char *text, tomography_header *out) {
  double numbers[HEADER_LINES][MOST_NUMBERS + 1];
  char *at = text;
  int64_t line = 1;
  for (int found = 0; found < HEADER_LINES; line++) {
    const size_t length = strcspn(at, "\n");
    const int count = read_numbers(at, length, numbers[found]);
    if (at[length] == '\0' || (count > 0 && count != numbers_in_line[found])) return false;
    if (count > 0 && ++found == 3) out->line = line;
    at += length + 1;
  }
  memcpy(out->origin, numbers[0], sizeof out->origin);
  memcpy(out->steps, numbers[1], sizeof out->steps);
  memcpy(out->counts, numbers[2], sizeof out->counts);
  for (char *c = text; c < at; c++) {
    if (*c != '\n') *c = ' ';
  }
  return true;
}

status tomography_place_rows(const char *path, const tomography_header *header, number_rows *rows, error *err) {
  const double *counts = header->counts;
  if (rows->columns != 6 && rows->columns != 8) {
    return fail_at(err, BAD_INPUT, path, rows->lines[0],
                   "found %d columns under a header of SPECFEM's; give x, y, z, vp, vs, rho and perhaps qp and qs, as "
                   "a grid cannot be anisotropic",
                   rows->columns);
  }
  if (counts[0] * counts[1] * counts[2] != (double)rows->count) {
    return fail_at(err, BAD_INPUT, path, header->line,
                   "says %g x %g x %g nodes, but %" PRId64 " rows follow; is it cut off?", counts[0], counts[1],
                   counts[2], rows->count);
  }
  for (int d = 0; d < 2; d++) {
    const status st = rows_check_places(rows, path, d, err);
    if (st != OK) return st;
    for (int64_t i = 0; i < rows->count; i++) {
      double *place = rows_at(rows, i, d);
      const double steps = (*place - header->origin[d]) / header->steps[d], nearest = round(steps);
      if (!(fabs(steps - nearest) < 0.25 && nearest >= 0 && nearest < counts[d])) {
        return fail_at(
            err, BAD_INPUT, path, rows->lines[i],
            "%s = %.10g is not on the header's grid, of %g nodes from %.10g in steps of %.10g; make them agree",
            d == 0 ? "x" : "y", *place, counts[d], header->origin[d], header->steps[d]);
      }
      *place = header->origin[d] + nearest * header->steps[d];
    }
  }
  return OK;
}
