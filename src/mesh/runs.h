/* An array that is spread over the ranks: rank 0 has its first run of items, rank 1 the next, and so on. */
#pragma once

#include "comm/ghosts.h"

/* Collective. Gives the id at which each rank's run starts, and then the total. Free *starts after a failure too. */
status runs_measure(const comm *ranks, int64_t own_count, global_id **starts, error *err);

/* Where a rank's run starts if all are equally long. */
static inline global_id runs_even_start(const comm *ranks, int rank, int64_t total) {
  return total * rank / comm_size(ranks);
}

typedef struct id_run {
  global_id first;
  int64_t count;
} id_run;

/* This rank's, of such runs. */
static inline id_run runs_even(const comm *ranks, int64_t total) {
  const global_id first = runs_even_start(ranks, comm_rank(ranks), total);
  return (id_run){first, runs_even_start(ranks, comm_rank(ranks) + 1, total) - first};
}

/* The rank whose run has an id. */
int runs_holder(const comm *ranks, const global_id *starts, global_id id);

/* Collective. Turns references to items into local numbers, with a ghost for each item of another rank. A reference is
 * `stride` times an id, plus a rest that it keeps; -1 stays. Free both results after a failure too. */
status runs_localize(const comm *ranks, const global_id *starts, const global_id *references, int64_t count, int stride,
                     local_index **out, ghost_set *others, error *err);

/* Collective. Copies the items with these rising ids to `out`, from whichever ranks have them. */
status runs_fetch(const comm *ranks, const global_id *starts, const void *own_items, size_t item_bytes,
                  const global_id *ids, int64_t count, void *out, error *err);

/* Collective. Does to *hash what hash_bytes would with all ranks' bytes in a row. */
status runs_hash(const comm *ranks, const void *bytes, size_t count, uint64_t *hash, error *err);

/* Sorts ids, drops repeats, and returns how many are left. */
int64_t ids_sort(global_id *ids, int64_t count);

/* The position of an id among sorted ones, or -1. */
local_index ids_find(const global_id *ids, int64_t count, global_id wanted);
