#include "hdf5/h5_rows.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/runs.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 4 << 20 };

/* How many of this rank's items have a lower id. */
static int64_t items_below(const h5_items *items, global_id id) {
  if (items->ids == NULL) return min_int64(id, items->count);
  int64_t low = 0, high = items->count;
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    if (items->ids[middle] < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/* Each rank *serves* an equal share of the ids: it does their reading or writing for all, one block in each round. */
typedef struct trade {
  h5_file *file;
  const char *name;
  h5_items items;
  h5_mover mover;
  size_t item_bytes;
  int64_t share, block;
  int64_t *firsts, *counts; /* Of this rank's items that each rank serves in this round. */
  int64_t served_first, served_count;
  char *served;
  bool keeps; /* Each block stays in memory, after the one before. */
} trade;

/* Tells each rank which items of its block this one has, and counts them. */
static status announce(trade *t, int64_t offset, int64_t *own, comm_received *asked, error *err) {
  const comm *ranks = h5_ranks(t->file);
  *own = 0;
  for (int r = 0; r < comm_size(ranks); r++) {
    const global_id first = min_int64(r * t->share + offset, t->items.total);
    const global_id end = min_int64(r * t->share + min_int64(offset + t->block, t->share), t->items.total);
    t->firsts[r] = items_below(&t->items, first);
    t->counts[r] = items_below(&t->items, end) - t->firsts[r];
    *own += t->counts[r];
    if (r != comm_rank(ranks)) continue;
    t->served_first = first;
    t->served_count = end - first;
  }
  global_id *ids = alloc_array(*own, sizeof *ids);
  status st = comm_agree(ranks, ids != NULL ? OK : fail_memory(err), err);
  for (int64_t r = 0, n = 0; r < comm_size(ranks) && st == OK; r++) {
    for (int64_t i = t->firsts[r]; i < t->firsts[r] + t->counts[r]; i++) ids[n++] = t->items.ids ? t->items.ids[i] : i;
  }
  if (st == OK) st = comm_all_to_all(ranks, ids, t->counts, sizeof *ids, asked, err);
  free(ids);
  return st;
}

static void move_own(const trade *t, char *buffer) {
  for (int r = 0; r < comm_size(h5_ranks(t->file)); r++) {
    if (t->counts[r] > 0) t->mover.move(t->mover.context, t->firsts[r], t->counts[r], buffer);
    buffer += (size_t)t->counts[r] * t->item_bytes;
  }
}

static char *served_item(const trade *t, const comm_received *asked, int64_t i) {
  return t->served + (size_t)(((const global_id *)asked->items)[i] - t->served_first) * t->item_bytes;
}

/* Sends this rank's `own` items of the round to the ranks that serve them, and writes the block that it serves. */
static status write_round(const trade *t, int64_t own, const comm_received *asked, error *err) {
  const comm *ranks = h5_ranks(t->file);
  const int64_t row = t->served_first * t->items.rows_each;
  const int64_t rows = t->served_count * t->items.rows_each;
  comm_received arrived = {0};
  char *leaving = alloc_array(own, t->item_bytes);
  status st = comm_agree(ranks, leaving != NULL ? OK : fail_memory(err), err);
  if (st == OK) move_own(t, leaving);
  if (st == OK) st = comm_all_to_all(ranks, leaving, t->counts, t->item_bytes, &arrived, err);
  for (int64_t i = 0; i < arrived.count; i++)
    memcpy(served_item(t, asked, i), (char *)arrived.items + (size_t)i * t->item_bytes, t->item_bytes);
  if (st == OK && rows > 0 && !t->keeps) h5_write(t->file, t->name, 1, &row, &rows, t->served);
  free(leaving);
  comm_received_free(&arrived);
  return st;
}

/* Reads the block that this rank serves, and sends each rank the items that it has asked for. */
static status read_round(const trade *t, const comm_received *asked, error *err) {
  const comm *ranks = h5_ranks(t->file);
  const int64_t row = t->served_first * t->items.rows_each;
  const int64_t rows = t->served_count * t->items.rows_each;
  comm_received arrived = {0};
  char *leaving = alloc_array(asked->count, t->item_bytes);
  status st = comm_agree(ranks, leaving != NULL ? OK : fail_memory(err), err);
  if (st == OK && rows > 0) h5_read(t->file, t->name, 1, &row, &rows, t->served);
  for (int64_t i = 0; i < asked->count && st == OK; i++)
    memcpy(leaving + (size_t)i * t->item_bytes, served_item(t, asked, i), t->item_bytes);
  if (st == OK) st = comm_all_to_all(ranks, leaving, asked->counts, t->item_bytes, &arrived, err);
  if (st == OK) move_own(t, arrived.items);
  free(leaving);
  comm_received_free(&arrived);
  return st;
}

static status run_round(trade *t, int64_t offset, bool writing, error *err) {
  comm_received asked = {0};
  int64_t own = 0;
  status st = announce(t, offset, &own, &asked, err);
  if (st == OK) st = writing ? write_round(t, own, &asked, err) : read_round(t, &asked, err);
  comm_received_free(&asked);
  return st == OK ? h5_check(t->file, err) : st;
}

static size_t item_bytes_of(h5_file *f, const char *name, h5_items items) {
  return h5_row_bytes(h5_shape_of(f, name)) * (size_t)(items.rows_each > 0 ? items.rows_each : 1);
}

h5_share h5_share_of(h5_file *f, const char *name, h5_items items) {
  const int64_t each = divide_up(items.total, comm_size(h5_ranks(f)));
  const int64_t first = min_int64(comm_rank(h5_ranks(f)) * each, items.total);
  const size_t item_bytes = item_bytes_of(f, name, items);
  return (h5_share){(size_t)first * item_bytes, (size_t)min_int64(each, items.total - first) * item_bytes};
}

/* Into `kept` instead of the file, if that is not NULL. */
static status trade_items(h5_file *f, const char *name, h5_items items, h5_mover mover, bool writing, char *kept,
                          error *err) {
  const int size = comm_size(h5_ranks(f));
  if (items.rows_each == 0) items.rows_each = 1;
  trade t = {.file = f, .name = name, .items = items, .mover = mover, .item_bytes = item_bytes_of(f, name, items)};
  if (t.item_bytes == 0) return OK;
  t.share = divide_up(items.total, size);
  t.block = min_int64(t.share, BLOCK_BYTES / (int64_t)t.item_bytes + 1);
  t.firsts = alloc_array(size, sizeof *t.firsts);
  t.counts = alloc_array(size, sizeof *t.counts);
  t.keeps = kept != NULL;
  t.served = t.keeps ? kept : alloc_array(t.block, t.item_bytes);
  status st = comm_agree(h5_ranks(f), t.firsts && t.counts && t.served ? OK : fail_memory(err), err);
  for (int64_t offset = 0; offset < t.share && st == OK; offset += t.block) {
    st = run_round(&t, offset, writing, err);
    if (t.keeps) t.served += (size_t)t.served_count * t.item_bytes;
  }
  free(t.firsts);
  free(t.counts);
  if (!t.keeps) free(t.served);
  return st;
}

status h5_write_items_by(h5_file *f, const char *name, h5_items items, h5_mover from, error *err) {
  return trade_items(f, name, items, from, true, NULL, err);
}

status h5_read_items_by(h5_file *f, const char *name, h5_items items, h5_mover to, error *err) {
  return trade_items(f, name, items, to, false, NULL, err);
}

status h5_gather_share(h5_file *f, const char *name, h5_items items, h5_mover from, void *share, error *err) {
  if (comm_size(h5_ranks(f)) > 1) return trade_items(f, name, items, from, true, share, err);
  from.move(from.context, 0, items.count, share);
  return OK;
}

typedef struct plain_items {
  const char *values;
  size_t item_bytes;
} plain_items;

static void copy_plain(void *context, int64_t first, int64_t count, void *buffer) {
  const plain_items *p = context;
  memcpy(buffer, p->values + (size_t)first * p->item_bytes, (size_t)count * p->item_bytes);
}

status h5_write_items(h5_file *f, const char *name, h5_items items, const void *values, error *err) {
  plain_items plain = {values, item_bytes_of(f, name, items)};
  return h5_write_items_by(f, name, items, (h5_mover){copy_plain, &plain}, err);
}

status h5_copy_rows(h5_file *from, h5_file *to, const char *name, int64_t rows, error *err) {
  const comm *ranks = h5_ranks(to);
  h5_shape shape = h5_shape_of(from, name);
  shape.size[1] = min_int64(shape.size[1], h5_shape_of(to, name).size[1]);
  const int64_t block = BLOCK_BYTES / (int64_t)(h5_row_bytes(shape) + 1) + 1;
  void *buffer = alloc_array(min_int64(block, rows), h5_row_bytes(shape));
  status st = comm_agree(ranks, buffer != NULL ? OK : fail_memory(err), err);
  for (int64_t row = comm_rank(ranks) * block; row < rows && st == OK; row += comm_size(ranks) * block) {
    const int64_t start[2] = {row, 0};
    const int64_t count[2] = {min_int64(block, rows - row), shape.size[1]};
    h5_read(from, name, shape.axes > 1 ? 2 : 1, start, count, buffer);
    h5_write(to, name, shape.axes > 1 ? 2 : 1, start, count, buffer);
  }
  free(buffer);
  if (st == OK) st = h5_check(from, err);
  return st == OK ? h5_check(to, err) : st;
}

/* Collective. Replaces the keys of this rank's range, which `asked` has, by their numbers. */
static status number_range(const comm *ranks, comm_received *asked, int64_t *total, error *err) {
  global_id *starts = NULL;
  global_id *sorted = alloc_array(asked->count, sizeof *sorted);
  status st = comm_agree(ranks, sorted != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = runs_measure(ranks, asked->count, &starts, err);
  if (st == OK) {
    global_id *keys = asked->items;
    memcpy(sorted, keys, (size_t)asked->count * sizeof *sorted);
    const int64_t distinct = ids_sort(sorted, asked->count);
    for (int64_t i = 0; i < asked->count; i++) keys[i] = starts[comm_rank(ranks)] + ids_find(sorted, distinct, keys[i]);
    *total = starts[comm_size(ranks)];
  }
  free(sorted);
  free(starts);
  return st;
}

/* Collective. Each rank gets the keys in an equal range. */
static status send_to_ranges(const comm *ranks, const global_id *keys, int64_t count, comm_received *asked,
                             error *err) {
  const int size = comm_size(ranks);
  const int64_t range = comm_reduce_integer(ranks, COMM_MAX, count > 0 ? keys[count - 1] : 0) / size + 1;
  int64_t *counts = alloc_array(size, sizeof *counts);
  status st = comm_agree(ranks, counts != NULL ? OK : fail_memory(err), err);
  if (st == OK) {
    for (int64_t i = 0; i < count; i++) counts[keys[i] / range]++;
    st = comm_all_to_all(ranks, keys, counts, sizeof *keys, asked, err);
  }
  free(counts);
  return st;
}

status h5_number_items(const comm *ranks, global_id *keys, int64_t count, int64_t *total, error *err) {
  comm_received asked = {0}, answers = {0};
  status st = send_to_ranges(ranks, keys, count, &asked, err);
  if (st == OK) st = number_range(ranks, &asked, total, err);
  if (st == OK) st = comm_all_to_all(ranks, asked.items, asked.counts, sizeof *keys, &answers, err);
  if (st == OK && count > 0) memcpy(keys, answers.items, (size_t)count * sizeof *keys);
  comm_received_free(&asked);
  comm_received_free(&answers);
  return st;
}
