#include "comm/ghosts.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

status ghosts_create(const comm *ranks, const global_id *starts, const global_id *ids, local_index count,
                     ghost_set *out, error *err) {
  const global_id first = starts[comm_rank(ranks)];
  const global_id own = starts[comm_rank(ranks) + 1] - first;
  *out = (ghost_set){.ranks = ranks, .first = first, .own = (local_index)own, .count = count};
  out->ids = alloc_array(count, sizeof *ids);
  int64_t *counts = alloc_array(comm_size(ranks), sizeof *counts);
  status st = comm_agree(ranks, counts != NULL && out->ids != NULL ? OK : fail_memory(err), err);
  for (int64_t i = 0, rank = 0; i < count && st == OK; i++) {
    while (ids[i] >= starts[rank + 1]) rank++;
    counts[rank]++;
    out->ids[i] = ids[i];
  }
  if (st == OK) st = comm_all_to_all(ranks, out->ids, counts, sizeof *ids, &out->asked, err);
  free(counts);
  return st;
}

status ghosts_copy(const ghost_set *g, const void *own_items, size_t item_bytes, void *copies, error *err) {
  const global_id *ids = g->asked.items;
  const char *items = own_items;
  char *answers = alloc_array(g->asked.count, item_bytes);
  for (int64_t i = 0; i < g->asked.count && answers != NULL; i++)
    memcpy(answers + (size_t)i * item_bytes, items + (size_t)(ids[i] - g->first) * item_bytes, item_bytes);
  comm_received answered = {0};
  const int64_t *counts = answers != NULL ? g->asked.counts : NULL; /* Without them it fails on all ranks. */
  const status st = comm_all_to_all(g->ranks, answers, counts, item_bytes, &answered, err);
  if (st == OK && g->count > 0) memcpy(copies, answered.items, (size_t)g->count * item_bytes);
  comm_received_free(&answered);
  free(answers);
  return st;
}

status ghosts_fill(const ghost_set *g, void *items, size_t item_bytes, error *err) {
  if (comm_size(g->ranks) == 1) return OK;
  return ghosts_copy(g, items, item_bytes, (char *)items + (size_t)g->own * item_bytes, err);
}

void ghosts_free(ghost_set *g) {
  free(g->ids);
  comm_received_free(&g->asked);
  *g = (ghost_set){0};
}
