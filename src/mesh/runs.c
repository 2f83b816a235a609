#include "mesh/runs.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

status runs_measure(const comm *ranks, int64_t own_count, global_id **starts, error *err) {
  global_id *at = *starts = alloc_array(comm_size(ranks) + 1, sizeof *at);
  const status st = comm_agree(ranks, at != NULL ? OK : fail_memory(err), err);
  if (st != OK) return st;
  comm_gather_all(ranks, &own_count, sizeof own_count, at + 1);
  for (int rank = 0; rank < comm_size(ranks); rank++) at[rank + 1] += at[rank];
  return OK;
}

static status answer(const comm *ranks, const comm_parcel *asked, global_id first, const char *items, size_t item_bytes,
                     comm_parcel *out, error *err) {
  const global_id *ids = asked->items;
  char *answers = alloc_array(asked->count, item_bytes);
  status st = comm_agree(ranks, answers != NULL ? OK : fail_memory(err), err);
  for (int64_t i = 0; i < asked->count && st == OK; i++)
    memcpy(answers + (size_t)i * item_bytes, items + (size_t)(ids[i] - first) * item_bytes, item_bytes);
  if (st == OK) st = comm_all_to_all(ranks, answers, asked->counts, item_bytes, out, err);
  free(answers);
  return st;
}

status runs_fetch(const comm *ranks, const global_id *starts, const void *own_items, size_t item_bytes,
                  const global_id *ids, int64_t count, void *out, error *err) {
  comm_parcel asked = {0}, answered = {0};
  int64_t *counts = alloc_array(comm_size(ranks), sizeof *counts);
  status st = comm_agree(ranks, counts != NULL ? OK : fail_memory(err), err);
  for (int64_t i = 0, rank = 0; i < count && st == OK; i++) {
    while (ids[i] >= starts[rank + 1]) rank++;
    counts[rank]++;
  }
  if (st == OK) st = comm_all_to_all(ranks, ids, counts, sizeof *ids, &asked, err);
  if (st == OK) st = answer(ranks, &asked, starts[comm_rank(ranks)], own_items, item_bytes, &answered, err);
  if (st == OK) memcpy(out, answered.items, (size_t)count * item_bytes);
  comm_parcel_free(&asked);
  comm_parcel_free(&answered);
  free(counts);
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
