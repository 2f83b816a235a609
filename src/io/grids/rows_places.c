/* The columns of coordinates, in rows that are the nodes of a grid. */
#include "grids/rows.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

status rows_check_places(const number_rows *rows, const char *path, int column, error *err) {
  TRY(rows_check_column(rows, path, column, err));
  for (int64_t i = 0; i < rows->count; i++) {
    const double value = *rows_at(rows, i, column);
    if (!(fabs(value) < 1e12)) return fail_at(err, BAD_INPUT, path, rows->lines[i], "%g is no place on a map", value);
  }
  return OK;
}

static int by_value(const void *a, const void *b) { return compare_real(*(const double *)a, *(const double *)b); }

/* Copies a column without most of its repeats, of which a grid's coordinates have so many that sorting them would take
 * longer than reading them. Returns how many are left. */
static int64_t copy_thinned(const number_rows *rows, int column, double *out) {
  enum { SLOTS = 4096 };
  uint64_t seen[SLOTS];
  memset(seen, 0xFF, sizeof seen); /* A NaN, which is no place. */
  int64_t count = 0;
  for (int64_t i = 0; i < rows->count; i++) {
    uint64_t bits = 0;
    memcpy(&bits, rows_at(rows, i, column), sizeof bits);
    uint64_t *slot = &seen[(hash_bytes(HASH_START, &bits, sizeof bits) >> 32) % SLOTS];
    if (*slot != bits) out[count++] = *rows_at(rows, i, column);
    *slot = bits;
  }
  return count;
}

status rows_distinct(const number_rows *rows, int column, grid_axis *out, error *err) {
  *out = (grid_axis){0, alloc_array(rows->count, sizeof(double))};
  if (out->at == NULL) return fail_memory(err);
  const int64_t count = copy_thinned(rows, column, out->at);
  qsort(out->at, (size_t)count, sizeof(double), by_value);
  const double rounding = rows->as_version1 ? 0 : 1e-9 * fmax(fabs(out->at[0]), fabs(out->at[count - 1]));
  for (int64_t i = 0; i < count; i++) {
    if (i == 0 || out->at[i] > out->at[out->count - 1] + rounding) out->at[out->count++] = out->at[i];
  }
  return OK;
}

/* They do if they leave a gap of over half the globe. Such a gap has the middle of their span in it. */
void rows_join_seam(number_rows *rows, int column) {
  double least = INFINITY, most = -INFINITY, before = -INFINITY, after = INFINITY;
  for (int64_t i = 0; i < rows->count; i++) {
    least = fmin(least, *rows_at(rows, i, column));
    most = fmax(most, *rows_at(rows, i, column));
  }
  for (int64_t i = 0; i < rows->count; i++) {
    const double value = *rows_at(rows, i, column);
    if (value < (least + most) / 2) before = fmax(before, value);
    if (value >= (least + most) / 2) after = fmin(after, value);
  }
  if (least == most || after - before <= 180 || (before == least && after == most && most - least >= 360)) return;
  for (int64_t i = 0; i < rows->count; i++) {
    if (*rows_at(rows, i, column) < after) *rows_at(rows, i, column) += 360;
  }
}
