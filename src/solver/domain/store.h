/* The kernels' arguments, under the names that kernels/waves.tg gives them. Their shapes come from the kernels'
 * descriptors. Pools serve all kinds of cell; everything else belongs to one kind. A map or a list of slots has a
 * copy for each phase of the rings, and the list `surveyed` a phase for each survey. */
#pragma once

#include "solver/device/backend.h"
#include "solver/domain/layout.h"

enum { EVERY_PHASE = -1 };

typedef struct array {
  const tg_argument *shape;
  cell_kind kind;
  int phase;
  void *data;     /* On the host. For a list, it points to `list`. */
  void *resident; /* On the device, once the store is placed. */
  size_t bytes;
  tg_list list, resident_list;
  /* NULL, or for a pool whose first records other ranks hold too: where those of each link (see border.h) begin, and
   * where the last end. Both ends of a link have them in the same order. The store frees it. */
  int64_t *mirrored;
  struct array *next;
} array;

typedef struct store {
  const backend *backend;
  const layout *layout;
  device *device;
  array *first;
  tg_list empty;
  void *nothing; /* The resident `empty`, which stands for every array that has no bytes. */
} store;

/* Entries for a list, as they are collected. A zeroed one is empty. */
typedef struct list_draft {
  int64_t count, capacity, entry_capacity;
  int64_t *element;
  int32_t *entries;
} list_draft;

status list_draft_add(list_draft *d, int64_t element, const int32_t *entry, int size, error *err);
void list_draft_free(list_draft *d);

/* Each of these adds zeroed memory; a map holds TG_NO_RECORD. `out` may be NULL. */
status store_add_batched(store *s, error *err); /* All of them, for every kind, but the tapes and those it has. */
status store_add_pool(store *s, const char *name, int64_t records, array **out, error *err);
status store_add_elements(store *s, cell_kind kind, const char *name, int phase, int64_t elements, array **out,
                          error *err);
status store_add_list(store *s, cell_kind kind, const char *name, int phase, const list_draft *d, error *err);

array *store_find(const store *s, cell_kind kind, const char *name, int phase); /* Or NULL. */

/* Puts every array on the device. What the kernels write starts there as zeros. */
status store_place(store *s, error *err);

/* Bring the host's copy of some elements up to date, or the device's copy of all. */
status store_fetch(const store *s, const array *a, int64_t first, int64_t count, error *err);
status store_fetch_all(const store *s, const array *a, error *err);
status store_send(const store *s, const array *a, error *err);

/* One element or record of the host's copy, as plain doubles. */
void store_put(const store *s, const array *a, int64_t at, const double *values);
void store_get(const store *s, const array *a, int64_t at, double *values);

int64_t store_bytes(const store *s);
void store_free(store *s); /* Closes the device too. Accepts a zeroed value. */
