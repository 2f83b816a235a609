#include "mesh/runs.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/numbers.h"

#include <stdlib.h>

status runs_measure(const comm *ranks, int64_t own_count, global_id **starts, error *err) {
  global_id *at = alloc_array(comm_size(ranks) + 1, sizeof *at);
  *starts = at;
  TRY(comm_agree(ranks, at != NULL ? OK : fail_memory(err), err));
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

/* A negative reference is to nothing. */
static bool is_foreign(global_id reference, global_id low, global_id end) {
  return reference >= end || (reference >= 0 && reference < low);
}

status runs_localize(const comm *ranks, const global_id *starts, const global_id *references, int64_t count, int stride,
                     local_index **out, ghost_set *others, error *err) {
  const global_id first = starts[comm_rank(ranks)];
  const global_id low = stride * first;
  const global_id end = stride * starts[comm_rank(ranks) + 1];
  int64_t found = 0;
  for (int64_t i = 0; i < count; i++) found += is_foreign(references[i], low, end);
  global_id *ids = alloc_array(found, sizeof *ids);
  local_index *local = alloc_array(count, sizeof *local);
  *out = local;
  *others = (ghost_set){0};
  status st = comm_agree(ranks, ids != NULL && local != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  for (int64_t i = 0, n = 0; i < count; i++)
    if (is_foreign(references[i], low, end)) ids[n++] = references[i] / stride;
  found = ids_sort(ids, found);
  if (end - low + stride * found > INT32_MAX)
    st = fail(err, BAD_INPUT, "a rank has too many cells and neighbours to number in 32 bits; use more ranks");
  st = comm_agree(ranks, st, err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < count; i++) {
    const global_id r = references[i];
    if (is_foreign(r, low, end)) {
      local[i] = (local_index)(end - low + r % stride) + stride * ids_find(ids, found, r / stride);
    } else {
      local[i] = r < 0 ? -1 : (local_index)(r - low);
    }
  }
  st = ghosts_create(ranks, starts, ids, (local_index)found, others, err);
done:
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

/* What one rank's bytes do to a hash. For all that end in the same byte as `from`, that is to multiply and add. */
typedef struct hash_step {
  uint64_t from, to, factor;
} hash_step;

static uint64_t power_of_prime(size_t exponent) {
  uint64_t power = 1;
  for (uint64_t square = hash_bytes(1, "", 1); exponent > 0; exponent /= 2, square *= square)
    if (exponent % 2 == 1) power *= square;
  return power;
}

/* Each rank guesses the hash that reaches it. No bit of a step's result depends on a higher one, so each round gets one
 * more bit of all the guesses right, and their last byte after eight. */
status runs_hash(const comm *ranks, const void *bytes, size_t count, uint64_t *hash, error *err) {
  hash_step *steps = alloc_array(comm_size(ranks), sizeof *steps);
  const status st = comm_agree(ranks, steps != NULL ? OK : fail_memory(err), err);
  const uint64_t start = *hash;
  hash_step own = {start, hash_bytes(start, bytes, count), power_of_prime(count)};
  for (bool is_right = false; !is_right && st == OK;) {
    comm_gather_all(ranks, &own, sizeof own, steps);
    is_right = true;
    *hash = start;
    for (int rank = 0; rank < comm_size(ranks); rank++) {
      const bool was_right = (uint8_t)*hash == (uint8_t)steps[rank].from;
      is_right &= was_right;
      if (rank == comm_rank(ranks) && !was_right) own.from = *hash;
      *hash = steps[rank].to + (*hash - steps[rank].from) * steps[rank].factor;
    }
    if (own.from != steps[comm_rank(ranks)].from) own.to = hash_bytes(own.from, bytes, count);
  }
  free(steps);
  return st;
}

static int compare_ids(const void *left, const void *right) {
  return compare_int64(*(const global_id *)left, *(const global_id *)right);
}

/* A vertex comes some twenty times, mostly in quick succession, and this is far quicker than sorting those. */
static int64_t drop_recent_repeats(global_id *ids, int64_t count) {
  enum { REMEMBERED = 2048 };
  global_id recent[REMEMBERED];
  for (int i = 0; i < REMEMBERED; i++) recent[i] = i + 1; /* No id that belongs there. */
  int64_t kept = 0;
  for (int64_t i = 0; i < count; i++) {
    global_id *place = &recent[(uint64_t)ids[i] % REMEMBERED];
    if (*place == ids[i]) continue;
    *place = ids[i];
    ids[kept++] = *place;
  }
  return kept;
}

int64_t ids_sort(global_id *ids, int64_t count) {
  count = drop_recent_repeats(ids, count);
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
