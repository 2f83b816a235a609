#include "solver/domain/store.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TOUCH_BYTES = 2 << 20 };

typedef struct pool_alias {
  const tg_argument *shape, *adjoint; /* The second may be NULL. */
  array *pool;
  struct pool_alias *next;
} pool_alias;

status list_draft_add(list_draft *d, int64_t element, const int32_t *entry, int size, error *err) {
  int64_t *elements = alloc_grow(d->element, &d->capacity, d->count + 1, sizeof *elements);
  if (elements == NULL) return fail_memory(err);
  d->element = elements;
  int32_t *entries = alloc_grow(d->entries, &d->entry_capacity, (d->count + 1) * size, sizeof *entries);
  if (entries == NULL) return fail_memory(err);
  d->entries = entries;
  memcpy(entries + d->count * size, entry, (size_t)size * sizeof *entry);
  elements[d->count++] = element;
  return OK;
}

void list_draft_free(list_draft *d) {
  free(d->element);
  free(d->entries);
  *d = (list_draft){0};
}

static array *link_array(store *s, const tg_argument *shape, const element_set *set, int phase) {
  array *a = malloc(sizeof *a);
  if (a == NULL) return NULL;
  array **alike = shape->storage == TG_POOL ? &s->first_pool : &s->first_of[set->number];
  *a = (array){.shape = shape, .set = set, .phase = phase, .next = s->first, .next_alike = *alike};
  return s->first = *alike = a;
}

/* All threads fill it, so that its pages spread over the machine's memories. What only a GPU will use stays untouched,
 * and so takes none. So does a tape, until the kernels write it. */
static status grow(const store *s, array *a, int64_t count, error *err) {
  const size_t bytes = tg_bytes(a->set->program, a->shape, count);
  char *data = alloc_pages(bytes);
  if (data == NULL) return fail_memory(err);
  const bool is_map = a->shape->storage == TG_MAP;
  const size_t touched = (s->ops->is_host && !a->shape->is_tape) || is_map ? bytes : 0;
#pragma omp parallel for schedule(static) if (touched > TOUCH_BYTES)
  for (size_t at = 0; at < touched; at += TOUCH_BYTES) {
    const size_t length = bytes - at < TOUCH_BYTES ? bytes - at : TOUCH_BYTES;
    memset(data + at, is_map ? TG_NO_RECORD : 0, length);
  }
  if (a->bytes > 0) memcpy(data, a->data, a->bytes);
  alloc_pages_free(a->data, a->bytes);
  a->data = data;
  a->bytes = bytes;
  a->count = count;
  return OK;
}

status store_add_elements(store *s, const element_set *set, const char *name, int phase, int64_t elements, array **out,
                          error *err) {
  array *a = link_array(s, set_argument(set, name), set, phase);
  if (a == NULL) return fail_memory(err);
  if (out != NULL) *out = a;
  return grow(s, a, elements, err);
}

status store_add_batched(store *s, error *err) {
  FOR_EACH_SET(set, s->sets) {
    for (int i = 0; i < set->array_count; i++) {
      const char *name = set->arrays[i]->name;
      if (store_find(s, set, name, 0) == NULL)
        TRY(store_add_elements(s, set, name, EVERY_PHASE, set->elements, NULL, err));
    }
  }
  return OK;
}

status store_add_records_of(store *s, const element_set *set, const char *pool, int64_t records, array **out,
                            error *err) {
  if (set == NULL || set_argument(set, pool) == NULL) return fail(err, FAILED, "no kernel has the pool %s", pool);
  array *a = store_find(s, set, pool, 0);
  const int64_t all = records + (a != NULL ? a->count : 0);
  if (all >= INT32_MAX)
    return fail(err, BAD_INPUT, "%" PRId64 " records of %s are too many for one rank; use more ranks", all, pool);
  if (a == NULL) return store_add_elements(s, set, pool, EVERY_PHASE, records, out, err);
  if (out != NULL) *out = a;
  return records > 0 ? grow(s, a, all, err) : OK;
}

status store_add_records(store *s, const char *pool, int64_t records, array **out, error *err) {
  return store_add_records_of(s, sets_first_with(s->sets, pool), pool, records, out, err);
}

status store_need_records(store *s, const element_set *set, const char *pool, int64_t records, array **out,
                          error *err) {
  return store_add_records_of(s, set, pool, store_find(s, set, pool, 0) == NULL ? records : 0, out, err);
}

status store_add_list(store *s, const element_set *set, const char *name, int phase, const list_draft *d, error *err) {
  const tg_program *program = set->program;
  array *a = link_array(s, set_argument(set, name), set, phase);
  if (a == NULL || !tg_pack_list(program, a->shape, set->elements, d->count, d->element, d->entries, &a->list))
    return fail_memory(err);
  a->data = &a->list;
  if (d->count == 0) return OK;
  const int64_t blocks = set_blocks(set);
  const int64_t layers = a->list.first[blocks];
  a->bytes = tg_bytes(program, a->shape, layers * program->lanes) + (size_t)(blocks + 1) * sizeof(int64_t);
  return OK;
}

status store_add_alias(store *s, const element_set *set, const char *name, array *pool, error *err) {
  pool_alias *alias = malloc(sizeof *alias);
  if (alias == NULL) return fail_memory(err);
  *alias = (pool_alias){set_argument(set, name), set_adjoint_argument(set, name), pool, s->aliases[set->number]};
  s->aliases[set->number] = alias;
  return OK;
}

static bool lies_alike(const array *pool, const element_set *set) {
  const tg_argument *wanted = set_argument(set, pool->shape->name);
  return wanted != NULL && wanted->size == pool->shape->size &&
         (!wanted->interleaved || set->program->lanes == pool->set->program->lanes);
}

static array *find_own(const store *s, const element_set *set, const char *name, int phase) {
  for (array *a = s->first_pool; a != NULL; a = a->next_alike) {
    if (strcmp(a->shape->name, name) == 0 && (a->set == set || lies_alike(a, set))) return a;
  }
  for (array *a = s->first_of[set->number]; a != NULL; a = a->next_alike) {
    if ((a->phase == phase || a->phase == EVERY_PHASE) && strcmp(a->shape->name, name) == 0) return a;
  }
  return NULL;
}

array *store_find(const store *s, const element_set *set, const char *name, int phase) {
  for (const pool_alias *alias = s->aliases[set->number]; alias != NULL; alias = alias->next) {
    if (strcmp(alias->shape->name, name) == 0) return alias->pool;
    if (alias->adjoint != NULL && strcmp(alias->adjoint->name, name) == 0) return store_adjoint_of(s, alias->pool);
  }
  return find_own(s, set, name, phase);
}

array *store_pool(const store *s, const char *name) {
  const element_set *set = sets_first_with(s->sets, name);
  return set != NULL ? store_find(s, set, name, 0) : NULL;
}

array *store_adjoint_of(const store *s, const array *a) {
  const tg_argument *bar = set_adjoint_argument(a->set, a->shape->name);
  return bar != NULL ? find_own(s, a->set, bar->name, a->phase) : NULL;
}

static status place_list(const store *s, array *a, error *err) {
  const size_t offsets = (size_t)(set_blocks(a->set) + 1) * sizeof(int64_t);
  void *first = NULL, *entries = NULL;
  TRY(s->ops->place(s->device, a->list.first, offsets, true, &first, err));
  TRY(s->ops->place(s->device, a->list.entries, a->bytes - offsets, true, &entries, err));
  a->resident_list = (tg_list){first, entries};
  return s->ops->place(s->device, &a->resident_list, sizeof(tg_list), true, &a->resident, err);
}

static status place_array(const store *s, array *a, error *err) {
  a->resident = s->nothing;
  if (a->bytes == 0) return OK;
  if (a->shape->storage == TG_LIST) return place_list(s, a, err);
  return s->ops->place(s->device, a->data, a->bytes, !sets_write(s->sets, a->shape->name), &a->resident, err);
}

status store_place(store *s, error *err) {
  TRY(s->ops->place(s->device, &s->empty, sizeof s->empty, false, &s->nothing, err));
  for (array *a = s->first; a != NULL; a = a->next) TRY(place_array(s, a, err));
  return OK;
}

status store_fetch_first(const store *s, const array *a, int64_t count, error *err) {
  const size_t bytes = tg_bytes(a->set->program, a->shape, count);
  return bytes == 0 ? OK : s->ops->fetch(s->device, a->data, a->resident, bytes, err);
}

status store_fetch(const store *s, const array *a, error *err) { return store_fetch_first(s, a, a->count, err); }

status store_send(const store *s, const array *a, error *err) {
  return a->bytes == 0 ? OK : s->ops->send(s->device, a->resident, a->data, a->bytes, err);
}

void array_put(const array *a, int64_t at, const double *values) {
  tg_pack(a->set->program, a->shape, a->data, at, 1, values);
}

void array_get(const array *a, int64_t at, double *values) {
  tg_unpack(a->set->program, a->shape, a->data, at, 1, values);
}

int64_t store_bytes(const store *s) {
  int64_t bytes = 0;
  for (const array *a = s->first; a != NULL; a = a->next) bytes += (int64_t)a->bytes;
  return bytes;
}

void store_free(store *s) {
  if (s->device != NULL) s->ops->close(s->device);
  s->device = NULL;
  for (int set = 0; set < ALL_SETS; set++) {
    while (s->aliases[set] != NULL) {
      pool_alias *alias = s->aliases[set];
      s->aliases[set] = alias->next;
      free(alias);
    }
  }
  while (s->first != NULL) {
    array *a = s->first;
    s->first = a->next;
    if (a->data != &a->list) alloc_pages_free(a->data, a->bytes);
    tg_list_free(&a->list);
    free(a->mirrored);
    free(a);
  }
}
