/* Items are spread over the ranks in runs of rising ids. A rank's *ghosts* are copies of some of the others' items,
 * which it keeps after its own. What returns a status is collective. */
#pragma once

#include "base/index.h"
#include "comm/comm.h"

/* A zeroed value is for items that are all on one rank. */
typedef struct ghost_set {
  const comm *ranks;
  global_id first; /* The id of this rank's first item. */
  local_index own, count;
  global_id *ids;      /* Of the ghosts, rising. */
  comm_received asked; /* The ids of this rank's items that the others copy. */
} ghost_set;

/* `starts` has the id at which each rank's run starts, and then the total. Release `out` with ghosts_free, after a
 * failure too. */
status ghosts_create(const comm *ranks, const global_id *starts, const global_id *ids, local_index count,
                     ghost_set *out, error *err);

status ghosts_copy(const ghost_set *g, const void *own_items, size_t item_bytes, void *copies, error *err);

/* The same for an array that has this rank's own items, and then room for the ghosts. */
status ghosts_fill(const ghost_set *g, void *items, size_t item_bytes, error *err);

/* Of an item or a ghost. */
static inline global_id ghosts_id(const ghost_set *g, local_index item) {
  return g->count > 0 && item >= g->own ? g->ids[item - g->own] : g->first + item;
}

void ghosts_free(ghost_set *g);
