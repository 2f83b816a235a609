#include "grids/tomography.h"

#include "base/numbers.h"
#include "text/lines.h"

#include <inttypes.h>
#include <string.h>

/* The numbers in each line: the first and the last corner, the steps, the counts, and the ranges of vp, vs and rho. */
enum { HEADER_LINES = 4, MOST_NUMBERS = 6 };
static const int numbers_in_line[HEADER_LINES] = {6, 3, 3, 6};

/* Returns how many numbers the line starts with, counting no further than one too many. */
static int read_numbers(const char *line, double out[MOST_NUMBERS + 1]) {
  table_row row;
  table_split_header(line, TABLE_BLANKS, 3, &row);
  if (row.comment) return 0;
  if (row.filled > 0 && strpbrk(row.items[0], " \t") != NULL) table_split_at_blanks(line, &row);
  int count = 0;
  while (count < row.filled && count <= MOST_NUMBERS && table_number(row.items[count], &out[count]) == TABLE_NUMBER)
    count++;
  return count;
}

bool tomography_take_header(char *text, tomography_header *out) {
  double numbers[HEADER_LINES][MOST_NUMBERS + 1];
  const char *at = text;
  int found = 0;
  for (int64_t number = 1; found < HEADER_LINES; number++) {
    char line[TABLE_MAX_LINE + 1];
    if (!lines_copy_next(&at, line, sizeof line) || at[-1] != '\n') return false;
    const int count = read_numbers(line, numbers[found]);
    if (count == 0) continue;
    if (count != numbers_in_line[found]) return false;
    found++;
    if (found == 3) out->line = number;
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
    TRY(rows_check_places(rows, path, d, err));
    for (int64_t i = 0; i < rows->count; i++) {
      double *place = rows_at(rows, i, d);
      const double steps = (*place - header->origin[d]) / header->steps[d];
      const double nearest = round(steps);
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
