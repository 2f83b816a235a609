#include "mesh/runs.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <stdlib.h>

status runs_measure(const comm *ranks, int64_t own_count, global_id **starts, error *err) {
  global_id *at = *starts = alloc_array(comm_size(ranks) + 1, sizeof *at);
  const status st = comm_agree(ranks, at != NULL ? OK : fail_memory(err), err);
  if (st != OK) return st;
  comm_gather_all(ranks, &own_count, sizeof own_count, at + 1);
  for (int rank = 0; rank < comm_size(ranks); rank++) at[rank + 1] += at[rank];
  return OK;
}

int runs_holder(const comm *ranks, const global_id *starts, global_id id) {
  int low = 0;
  for (int high = comm_size(ranks) - 1; low < high;) {
    const int middle = (low + high) / 2;
    if (starts[middle + 1] <= id)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

status runs_localize(const comm *ranks, const global_id *starts, const global_id *references, int64_t count, int stride,
                     local_index **out, ghost_set *others, error *err) {
  const global_id first = starts[comm_rank(ranks)], low = stride * first, end = stride * starts[comm_rank(ranks) + 1];
  int64_t found = 0;
  for (int64_t i = 0; i < count; i++) found += references[i] >= end || (references[i] >= 0 && references[i] < low);
  global_id *ids = alloc_array(found, sizeof *ids);
  local_index *local = *out = alloc_array(count, sizeof *local);
  *others = (ghost_set){0};
  status st = ids != NULL && local != NULL ? OK : fail_memory(err);
  for (int64_t i = 0, n = 0; i < count && st == OK; i++)
    if (references[i] >= end || (references[i] >= 0 && references[i] < low)) ids[n++] = references[i] / stride;
  if (st == OK) found = ids_sort(ids, found);
  if (st == OK && end - low + stride * found > INT32_MAX)
    st = fail(err, BAD_INPUT, "a rank has too many cells and neighbours to number in 32 bits; use more ranks");
  st = comm_agree(ranks, st, err);
  for (int64_t i = 0; i < count && st == OK; i++) {
    const global_id r = references[i];
    if (r >= low && r < end)
      local[i] = (local_index)(r - low);
    else
      local[i] = r < 0 ? -1 : (local_index)(end - low + r % stride) + stride * ids_find(ids, found, r / stride);
  }
  if (st == OK) st = ghosts_create(ranks, starts, ids, (local_index)found, others, err);
  free(ids);
  return st;
}

status runs_fetch(const comm *ranks, const global_id *starts, const void *own_items, size_t item_bytes,
                  const global_id *ids, int64_t count, void *out, error *err) {
  ghost_set copies;
  status st = ghosts_create(ranks, starts, ids, (local_index)count, &copies, err);
  if (st == OK) st = ghosts_copy(&copies, own_items, item_bytes, out, err);
  ghosts_free(&copies);
  return st;
}

static int compare_ids(const void *left, const void *right) {
  return compare_int64(*(const global_id *)left, *(const global_id *)right);
}

int64_t ids_sort(global_id *ids, int64_t count) {
  qsort(ids, (size_t)count, sizeof *ids, compare_ids);
  int64_t kept = 0;
  for (int64_t i = 0; i < count; i++)
    if (kept == 0 || ids[i] != ids[kept - 1]) ids[kept++] = ids[i];
  return kept;
}

local_index ids_find(const global_id *ids, int64_t count, global_id wanted) {
  const global_id *found = bsearch(&wanted, ids, (size_t)count, sizeof *ids, compare_ids);
  return found != NULL ? (local_index)(found - ids) : -1;
}
