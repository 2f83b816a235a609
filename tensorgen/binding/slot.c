#include "binding/slot.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

tg_status slot_refuse(const slot *s, tg_status st, const char *format, ...) {
  char *message = s->err->message;
  const int used =
      snprintf(message, sizeof s->err->message, "kernel %.50s: '%.50s' ", s->kernel->name, s->argument->name);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message + used, sizeof s->err->message - (size_t)used, format, arguments);
  va_end(arguments);
  return st;
}

static tg_status no_memory(const slot *s) { return slot_refuse(s, TG_NO_MEMORY, "does not fit in memory"); }

static int leading(const slot *s) { return s->argument->storage != TG_SHARED; }
static int64_t rows_of(const slot *s, const tg_array *a) { return leading(s) ? a->shape[0] : 1; }

typedef struct shape_text {
  char text[64];
} shape_text;

/* As Python writes a tuple. `first` is a word that comes before the extents, or empty. */
static shape_text describe_shape(const char *first, int rank, const int64_t *extents) {
  shape_text out = {""};
  const bool has_first = first[0] != '\0';
  size_t used = (size_t)snprintf(out.text, sizeof out.text, "(%s", first);
  for (int d = 0; d < rank && used < sizeof out.text; d++)
    used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%" PRId64, d + has_first > 0 ? ", " : "",
                             extents[d]);
  if (used < sizeof out.text) snprintf(out.text + used, sizeof out.text - used, rank + has_first == 1 ? ",)" : ")");
  return out;
}

static tg_status check_shape(const slot *s, const tg_array *a) {
  static const char *const rows[] = {[TG_BATCHED] = "elements", "", "records", "elements", "entries"};
  const tg_argument *wanted = s->argument;
  int64_t extents[ARRAY_MAX_RANK] = {0};
  bool fits = a->rank == leading(s) + wanted->rank;
  for (int d = 0; d < wanted->rank; d++) {
    extents[d] = wanted->extents[d];
    fits = fits && a->shape[leading(s) + d] == extents[d];
  }
  if (!fits) {
    return slot_refuse(s, TG_BAD_VALUE, "must have the shape %s, not %s",
                       describe_shape(rows[wanted->storage], wanted->rank, extents).text,
                       describe_shape("", a->rank, a->shape).text);
  }
  if (rows_of(s, a) <= INT32_MAX) return TG_OK;
  return slot_refuse(s, TG_BAD_VALUE, "has more than %d %s; make several calls", INT32_MAX, rows[wanted->storage]);
}

/* An array of another type would have even its untouched entries rounded. */
static tg_status check_changeable(const slot *s, const tg_array *a) {
  const int bytes = s->kernel->program->real_bytes;
  if (a->kind != 'f' || a->item_bytes != bytes)
    return slot_refuse(s, TG_BAD_TYPE, "is changed in place, so it must hold float%d, not %.30s", 8 * bytes,
                       a->type_name);
  if (!a->writable || array_repeats(a))
    return slot_refuse(s, TG_BAD_VALUE, "is changed in place, so it must be a writable array, and not a broadcast one");
  return TG_OK;
}

static tg_status check_array(const slot *s, const tg_array *a) {
  const tg_status st = check_shape(s, a);
  if (st != TG_OK) return st;
  if (s->argument->mode != TG_READ) return check_changeable(s, a);
  if (s->argument->storage >= TG_MAP && !array_is_integer(a))
    return slot_refuse(s, TG_BAD_TYPE, "holds record numbers, so it must hold integers, not %.30s", a->type_name);
  if (!array_is_number(a))
    return slot_refuse(s, TG_BAD_TYPE, "must hold float64, float32, integers or booleans, not %.30s", a->type_name);
  return TG_OK;
}

/* The kernel would ignore a value outside the pattern. */
static tg_status check_pattern(const slot *s, int64_t row, const double *values) {
  for (int i = 0; s->argument->nonzero != NULL && i < s->argument->size; i++) {
    if (s->argument->nonzero[i] || values[i] == 0) continue;
    return slot_refuse(s, TG_BAD_VALUE, "is declared sparse, so entry %d must be 0, and is %g in row %" PRId64, i,
                       values[i], row);
  }
  return TG_OK;
}

static tg_status pack_values(slot *s, const tg_array *values) {
  const tg_program *p = s->kernel->program;
  const tg_argument *a = s->argument;
  s->packed = tg_allocate(p, a, s->rows);
  if (s->packed == NULL) return no_memory(s);
  if (a->storage == TG_BATCHED && a->mode == TG_WRITE) return TG_OK;
  if (array_is_plain(values) && a->nonzero == NULL) {
    tg_pack(p, a, s->packed, 0, s->rows, (const void *)values->data);
    return TG_OK;
  }
  double *row = calloc((size_t)a->size, sizeof *row);
  if (row == NULL) return no_memory(s);
  array_cursor from = {.array = values};
  tg_status st = TG_OK;
  for (int64_t r = 0; r < s->rows && st == TG_OK; r++) {
    for (int i = 0; i < a->size; i++) row[i] = array_take(&from);
    st = check_pattern(s, r, row);
    tg_pack(p, a, s->packed, r, 1, row);
  }
  free(row);
  return st;
}

static tg_status read_records(slot *s, const tg_array *values, int32_t *plain) {
  const int size = s->argument->size;
  for (int i = 0; i < size; i++) s->highest[i].record = TG_NO_RECORD;
  array_cursor from = {.array = values};
  for (int64_t r = 0; r < s->rows; r++) {
    for (int i = 0; i < size; i++) {
      const double record = array_take(&from);
      if (record < TG_NO_RECORD || record >= INT32_MAX) {
        return slot_refuse(s, TG_BAD_INDEX,
                           "names record %.0f in row %" PRId64 "; records count from 0 to %d at most, and -1 is none",
                           record, r, INT32_MAX - 1);
      }
      plain[r * size + i] = (int32_t)record;
      if ((int64_t)record > s->highest[i].record) s->highest[i] = (highest_record){(int64_t)record, r};
    }
  }
  return TG_OK;
}

static tg_status pack_records(slot *s, const tg_array *values) {
  const tg_argument *a = s->argument;
  int32_t *plain = s->packed = calloc((size_t)(s->rows * a->size) + 1, sizeof *plain);
  s->highest = calloc((size_t)a->size, sizeof *s->highest);
  if (plain == NULL || s->highest == NULL) return no_memory(s);
  const tg_status st = read_records(s, values, plain);
  if (st != TG_OK || a->storage == TG_LIST) return st;
  s->packed = tg_allocate(s->kernel->program, a, s->rows);
  if (s->packed != NULL) tg_pack_map(s->kernel->program, a, s->packed, 0, s->rows, plain);
  free(plain);
  return s->packed != NULL ? TG_OK : no_memory(s);
}

static tg_status read_owners(slot *s, const tg_array *owners) {
  if (!array_is_integer(owners))
    return slot_refuse(s, TG_BAD_TYPE, "needs integers as its owners, not %.30s", owners->type_name);
  if (owners->rank != 1 || owners->shape[0] != s->rows) {
    return slot_refuse(s, TG_BAD_VALUE, "needs an owner for each entry: the shape (%" PRId64 ",), not %s", s->rows,
                       describe_shape("", owners->rank, owners->shape).text);
  }
  s->owners = calloc((size_t)s->rows + 1, sizeof *s->owners);
  if (s->owners == NULL) return no_memory(s);
  array_cursor from = {.array = owners};
  for (int64_t r = 0; r < s->rows; r++) {
    const double owner = array_take(&from);
    if (owner < 0 || owner >= INT32_MAX)
      return slot_refuse(s, TG_BAD_INDEX, "has the owner %.0f in row %" PRId64 ", which is no element", owner, r);
    s->owners[r] = (int64_t)owner;
    if (s->owners[r] >= s->owned_elements) s->owned_elements = s->owners[r] + 1;
  }
  return TG_OK;
}

tg_status slot_fill(slot *s, const tg_array *values, const tg_array *owners) {
  const bool is_list = s->argument->storage == TG_LIST;
  if (is_list && owners == NULL) return slot_refuse(s, TG_BAD_TYPE, "is a list, so give the pair (owners, entries)");
  tg_status st = check_array(s, values);
  if (st != TG_OK) return st;
  s->rows = rows_of(s, values);
  st = s->argument->storage >= TG_MAP ? pack_records(s, values) : pack_values(s, values);
  if (st == TG_OK && is_list) st = read_owners(s, owners);
  if (st != TG_OK) slot_empty(s);
  return st;
}

tg_status slot_copy_out(const slot *s, const tg_array *values) {
  const tg_program *p = s->kernel->program;
  const tg_argument *a = s->argument;
  const tg_status st = check_array(s, values);
  if (st != TG_OK) return st;
  if (s->packed == NULL || a->mode == TG_READ || rows_of(s, values) != s->rows)
    return slot_refuse(s, TG_BAD_VALUE, "has no result of that length");
  if (array_is_plain(values)) {
    tg_unpack(p, a, s->packed, 0, s->rows, (void *)values->data);
    return TG_OK;
  }
  double *row = calloc((size_t)a->size, sizeof *row);
  if (row == NULL) return no_memory(s);
  array_cursor to = {.array = values};
  for (int64_t r = 0; r < s->rows; r++) {
    tg_unpack(p, a, s->packed, r, 1, row);
    for (int i = 0; i < a->size; i++) array_put(&to, row[i]);
  }
  free(row);
  return TG_OK;
}

void slot_empty(slot *s) {
  free(s->packed);
  free(s->highest);
  free(s->owners);
  tg_list_free(&s->list);
  *s = (slot){.kernel = s->kernel, .argument = s->argument, .err = s->err};
}
