/* A spill has each receiver in turn: its number of rows, as a double, and then their values. It is read back in
 * *pieces*, one for each group of receivers. */
#include "seismograms/backlog.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/output_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MEMORY_BYTES = 32 << 20, BYTES_PER_RECEIVER = 8 << 10, GROUP = 1024, BUFFER_BYTES = 1 << 20 };

struct backlog {
  int64_t receivers, groups;
  int width;
  const char *directory;
  record_rows *rows; /* Those in memory, for each receiver. */
  int64_t memory_bytes, spilled_bytes;

  FILE *file; /* NULL until the first spill. */
  int64_t pieces, capacity;
  int64_t *starts; /* Where each piece lies in the file, spill after spill, and where the last ends. */
  char buffer[BUFFER_BYTES];
};

double backlog_disk_bytes(double receivers, double values) {
  const double all = values * sizeof(double);
  const double full = receivers * BYTES_PER_RECEIVER;
  return fmin(all, full) > MEMORY_BYTES ? fmin(all, 2 * full) : 0;
}

backlog *backlog_create(int64_t receivers, int width, const char *directory) {
  backlog *b = calloc(1, sizeof *b);
  if (b == NULL) return NULL;
  b->receivers = receivers;
  b->groups = divide_up(receivers, GROUP);
  b->width = width;
  b->directory = directory;
  b->rows = alloc_array(receivers, sizeof *b->rows);
  if (b->rows != NULL) return b;
  free(b);
  return NULL;
}

static void empty(backlog *b) {
  if (b->file != NULL) fclose(b->file);
  b->file = NULL;
  b->pieces = b->memory_bytes = b->spilled_bytes = 0;
  for (int64_t r = 0; r < b->receivers; r++) b->rows[r].count = 0;
}

void backlog_start_at(backlog *b, int64_t first) {
  empty(b);
  for (int64_t r = 0; r < b->receivers; r++) b->rows[r].first = first;
}

void backlog_start_after(backlog *b, const backlog *before) {
  empty(b);
  for (int64_t r = 0; r < b->receivers; r++) b->rows[r].first = backlog_next_sample(before, r);
}

int64_t backlog_next_sample(const backlog *b, int64_t receiver) {
  return b->rows[receiver].first + b->rows[receiver].count;
}

static int64_t row_bytes(const backlog *b) { return b->width * (int64_t)sizeof(double); }

/* Returns the first of `count` new rows at the end, or NULL. */
static double *extend(const backlog *b, record_rows *rows, int64_t count) {
  double *grown = alloc_grow(rows->values, &rows->capacity, rows->count + count, (size_t)row_bytes(b));
  if (grown == NULL) return NULL;
  rows->values = grown;
  rows->count += count;
  return grown + (rows->count - count) * b->width;
}

double *backlog_add(backlog *b, int64_t receiver) {
  b->memory_bytes += row_bytes(b);
  return extend(b, &b->rows[receiver], 1);
}

bool backlog_is_empty(const backlog *b) { return b->memory_bytes + b->spilled_bytes == 0; }

bool backlog_is_full(const backlog *b) {
  return b->memory_bytes + b->spilled_bytes >= max_int64(MEMORY_BYTES, b->receivers * BYTES_PER_RECEIVER);
}

/* It is on the disk of the results, since /tmp is often in memory. */
static status open_file(backlog *b, error *err) {
  file_path path = path_in(b->directory, ".samples.XXXXXX");
  const int descriptor = mkstemp(path.text);
  if (descriptor < 0) return output_fail(b->directory, err);
  unlink(path.text);
  b->file = fdopen(descriptor, "w");
  if (b->file == NULL) {
    close(descriptor);
    return fail_memory(err);
  }
  setvbuf(b->file, b->buffer, _IOFBF, sizeof b->buffer);
  return OK;
}

static status spill(backlog *b, error *err) {
  int64_t *starts = alloc_grow(b->starts, &b->capacity, b->pieces + b->groups + 1, sizeof *starts);
  if (starts == NULL) return fail_memory(err);
  b->starts = starts;
  for (int64_t r = 0; r < b->receivers; r++) {
    const record_rows *rows = &b->rows[r];
    if (r % GROUP == 0) starts[b->pieces + r / GROUP] = ftello(b->file);
    fwrite(&(double){(double)rows->count}, sizeof(double), 1, b->file);
    if (rows->count > 0) fwrite(rows->values, (size_t)row_bytes(b), (size_t)rows->count, b->file);
  }
  if (fflush(b->file) != 0 || ferror(b->file)) return output_fail(b->directory, err);
  b->pieces += b->groups;
  starts[b->pieces] = ftello(b->file);
  b->spilled_bytes += b->memory_bytes;
  b->memory_bytes = 0;
  for (record_rows *rows = b->rows; rows < b->rows + b->receivers; rows++) {
    rows->first += rows->count;
    rows->count = 0;
  }
  return OK;
}

status backlog_limit_memory(backlog *b, error *err) {
  if (b->memory_bytes < MEMORY_BYTES) return OK;
  const status st = b->file == NULL ? open_file(b, err) : OK;
  return st == OK ? spill(b, err) : st;
}

static status append(const backlog *b, record_rows *to, const double *values, int64_t count, error *err) {
  if (count == 0) return OK;
  double *added = extend(b, to, count);
  if (added == NULL) return fail_memory(err);
  memcpy(added, values, (size_t)(count * row_bytes(b)));
  return OK;
}

static status append_piece(const backlog *b, int64_t piece, record_rows *joined, int64_t count, error *err) {
  const int64_t bytes = b->starts[piece + 1] - b->starts[piece];
  double *numbers = malloc((size_t)bytes);
  if (numbers == NULL) return fail_memory(err);
  status st = OK;
  if (pread(fileno(b->file), numbers, (size_t)bytes, b->starts[piece]) != bytes)
    st = fail_at(err, FAILED, b->directory, 0, "cannot read back the samples that wait here: %s", strerror(errno));
  const double *next = numbers;
  for (int64_t i = 0; i < count && st == OK; i++) {
    const int64_t rows = (int64_t)*next++;
    st = append(b, &joined[i], next, rows, err);
    next += rows * b->width;
  }
  free(numbers);
  return st;
}

/* The rows of a group's `count` receivers: those of each spill, and then those in memory. */
static status join_group(const backlog *b, int64_t group, record_rows *joined, int64_t count, error *err) {
  status st = OK;
  for (int64_t i = 0; i < count; i++) joined[i].count = 0;
  for (int64_t piece = group; piece < b->pieces && st == OK; piece += b->groups)
    st = append_piece(b, piece, joined, count, err);
  for (int64_t i = 0; i < count && st == OK; i++) {
    const record_rows *latest = &b->rows[group * GROUP + i];
    joined[i].first = latest->first - joined[i].count;
    st = append(b, &joined[i], latest->values, latest->count, err);
  }
  return st;
}

static void free_rows(record_rows *rows, int64_t count) {
  for (int64_t i = 0; i < count; i++) free(rows[i].values);
  free(rows);
}

status backlog_visit(const backlog *b, backlog_visitor *visit, void *context, error *err) {
  if (b->pieces == 0) return visit(context, 0, b->receivers, b->rows, err);
  record_rows *joined = alloc_array(GROUP, sizeof *joined);
  if (joined == NULL) return fail_memory(err);
  status st = OK;
  for (int64_t group = 0; group < b->groups && st == OK; group++) {
    const int64_t first = group * GROUP;
    const int64_t count = min_int64(GROUP, b->receivers - first);
    st = join_group(b, group, joined, count, err);
    if (st == OK) st = visit(context, first, count, joined, err);
  }
  free_rows(joined, GROUP);
  return st;
}

void backlog_destroy(backlog *b) {
  if (b == NULL) return;
  empty(b);
  free_rows(b->rows, b->receivers);
  free(b->starts);
  free(b);
}
