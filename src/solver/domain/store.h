/* The kernels' arguments, under the names that the kernels give them. Their shapes come from the kernels' descriptors.
 * A pool serves all element sets that lay it out alike, so most orders have their own slots. Everything else belongs
 * to one set. A map or a list of slots has a copy for each phase of the rings, and the list `sampled` a phase for each
 * sampler. */
#pragma once

#include "solver/domain/element_set.h"

enum { EVERY_PHASE = -1 };

typedef struct array {
  const tg_argument *shape;
  const element_set *set; /* Of a pool: the first that has it. */
  int phase;
  int64_t count;  /* Of its elements or records. */
  void *data;     /* On the host. For a list, it points to `list`. */
  void *resident; /* On the device, once the store is placed. */
  size_t bytes;
  tg_list list, resident_list;
  /* NULL, or for a pool whose first records other ranks hold too: where those of each link (see border.h) begin, and
   * where the last end. Both ends of a link have them in the same order. The store frees it. */
  int64_t *mirrored;
  struct array *next, *next_alike; /* The second is the next pool, or else the next of its set. */
} array;

typedef struct store {
  const element_sets *sets;
  const device_ops *ops;
  device *device;
  array *first, *first_pool, *first_of[ALL_SETS];
  struct pool_alias *aliases[ALL_SETS];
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
status store_add_batched(store *s, error *err); /* Every set's arrays, but those that it has. */
status store_add_elements(store *s, const element_set *set, const char *name, int phase, int64_t elements, array **out,
                          error *err);
status store_add_list(store *s, const element_set *set, const char *name, int phase, const list_draft *d, error *err);

/* Adds records to the end of a set's pool, which may be new. The second is for the first set that has such a pool. */
status store_add_records_of(store *s, const element_set *set, const char *pool, int64_t records, array **out,
                            error *err);
status store_add_records(store *s, const char *pool, int64_t records, array **out, error *err);

/* For records whose numbers are the same in all sets: gives a set's pool that many, unless it has been made. */
status store_need_records(store *s, const element_set *set, const char *pool, int64_t records, array **out, error *err);

/* Makes one of a set's arguments stand for a pool that has another name, and its adjoint for that pool's. */
status store_add_alias(store *s, const element_set *set, const char *name, array *pool, error *err);

/* These give NULL if there is none. */
array *store_find(const store *s, const element_set *set, const char *name, int phase);
array *store_pool(const store *s, const char *name); /* Of the first set that has one. */
array *store_adjoint_of(const store *s, const array *a);

/* Puts every array on the device. What the kernels write starts there as zeros. */
status store_place(store *s, error *err);

/* Bring the host's copy up to date, or the device's. */
status store_fetch(const store *s, const array *a, error *err);
status store_fetch_first(const store *s, const array *a, int64_t count, error *err); /* Of only so many elements. */
status store_send(const store *s, const array *a, error *err);

/* One element or record of the host's copy, as plain doubles. */
void array_put(const array *a, int64_t at, const double *values);
void array_get(const array *a, int64_t at, double *values);

int64_t store_bytes(const store *s);
void store_free(store *s); /* Closes the device too. Accepts a zeroed value. */
