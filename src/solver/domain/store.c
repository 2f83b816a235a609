#include "solver/domain/store.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TOUCH_BYTES = 2 << 20 };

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

static array *link_array(store *s, const tg_argument *shape, cell_kind kind, int phase) {
  array *a = malloc(sizeof *a);
  if (a == NULL) return NULL;
  *a = (array){.shape = shape, .kind = kind, .phase = phase, .next = s->first};
  return s->first = a;
}

/* All threads fill it, so that its pages spread over the machine's memories. What only a GPU will use stays untouched,
 * and so takes none. */
static status add(store *s, const tg_argument *shape, cell_kind kind, int phase, int64_t count, array **out,
                  error *err) {
  array *a = link_array(s, shape, kind, phase);
  if (a == NULL) return fail_memory(err);
  const size_t bytes = a->bytes = tg_bytes(s->backend->waves, shape, count);
  char *data = a->data = alloc_pages(bytes);
  if (data == NULL) return fail_memory(err);
  const size_t touched = s->backend->device->is_host || shape->storage == TG_MAP ? bytes : 0;
#pragma omp parallel for schedule(static) if (touched > TOUCH_BYTES)
  for (size_t at = 0; at < touched; at += TOUCH_BYTES) {
    memset(data + at, shape->storage == TG_MAP ? TG_NO_RECORD : 0, bytes - at < TOUCH_BYTES ? bytes - at : TOUCH_BYTES);
  }
  if (out != NULL) *out = a;
  return OK;
}

status store_add_batched(store *s, error *err) {
  status st = OK;
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    for (int role = 0; role < s->backend->roles; role++) {
      if (role_reduces((kernel_role)role)) continue;
      const tg_kernel *k = s->backend->kernel[kind][role];
      for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count && st == OK; a++) {
        if (a->storage != TG_BATCHED || a->is_tape || store_find(s, kind, a->name, 0) != NULL) continue;
        st = add(s, a, kind, EVERY_PHASE, s->layout->kind[kind].elements, NULL, err);
      }
    }
  }
  return st;
}

status store_add_pool(store *s, const char *name, int64_t records, array **out, error *err) {
  if (records >= INT32_MAX)
    return fail(err, BAD_INPUT, "%" PRId64 " records of %s are too many for one rank; use more ranks", records, name);
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const tg_argument *shape = backend_argument(s->backend, kind, name);
    if (shape != NULL) return add(s, shape, kind, EVERY_PHASE, records, out, err);
  }
  return fail(err, FAILED, "no kernel has the pool %s", name);
}

status store_add_elements(store *s, cell_kind kind, const char *name, int phase, int64_t elements, array **out,
                          error *err) {
  return add(s, backend_argument(s->backend, kind, name), kind, phase, elements, out, err);
}

status store_add_list(store *s, cell_kind kind, const char *name, int phase, const list_draft *d, error *err) {
  const tg_program *waves = s->backend->waves;
  const int64_t elements = s->layout->kind[kind].elements, blocks = tg_blocks(waves, elements);
  array *a = link_array(s, backend_argument(s->backend, kind, name), kind, phase);
  if (a == NULL || !tg_pack_list(waves, a->shape, elements, d->count, d->element, d->entries, &a->list))
    return fail_memory(err);
  a->data = &a->list;
  if (d->count > 0)
    a->bytes = tg_bytes(waves, a->shape, a->list.first[blocks] * waves->lanes) + (size_t)(blocks + 1) * sizeof(int64_t);
  return OK;
}

array *store_find(const store *s, cell_kind kind, const char *name, int phase) {
  for (array *a = s->first; a != NULL; a = a->next) {
    const bool serves =
        (a->kind == kind || a->shape->storage == TG_POOL) && (a->phase == phase || a->phase == EVERY_PHASE);
    if (serves && strcmp(a->shape->name, name) == 0) return a;
  }
  return NULL;
}

static status place_list(const store *s, array *a, error *err) {
  const device_ops *ops = s->backend->device;
  const size_t offsets =
      (size_t)(tg_blocks(s->backend->waves, s->layout->kind[a->kind].elements) + 1) * sizeof(int64_t);
  void *first = NULL, *entries = NULL;
  status st = ops->place(s->device, a->list.first, offsets, true, &first, err);
  if (st == OK) st = ops->place(s->device, a->list.entries, a->bytes - offsets, true, &entries, err);
  a->resident_list = (tg_list){first, entries};
  return st == OK ? ops->place(s->device, &a->resident_list, sizeof(tg_list), true, &a->resident, err) : st;
}

status store_place(store *s, error *err) {
  status st = s->backend->device->place(s->device, &s->empty, sizeof s->empty, false, &s->nothing, err);
  for (array *a = s->first; a != NULL && st == OK; a = a->next) {
    a->resident = s->nothing;
    if (a->bytes == 0) continue;
    st = a->shape->storage == TG_LIST
             ? place_list(s, a, err)
             : s->backend->device->place(s->device, a->data, a->bytes, !backend_changes(s->backend, a->shape->name),
                                         &a->resident, err);
  }
  return st;
}

status store_fetch(const store *s, const array *a, int64_t first, int64_t count, error *err) {
  if (count == 0) return OK;
  const tg_program *waves = s->backend->waves;
  const size_t start = tg_bytes(waves, a->shape, first - first % waves->lanes);
  const size_t end = tg_bytes(waves, a->shape, first + count);
  return s->backend->device->fetch(s->device, (char *)a->data + start, (const char *)a->resident + start, end - start,
                                   err);
}

status store_fetch_all(const store *s, const array *a, error *err) {
  return a->bytes == 0 ? OK : s->backend->device->fetch(s->device, a->data, a->resident, a->bytes, err);
}

status store_send(const store *s, const array *a, error *err) {
  return a->bytes == 0 ? OK : s->backend->device->send(s->device, a->resident, a->data, a->bytes, err);
}

void store_put(const store *s, const array *a, int64_t at, const double *values) {
  tg_pack(s->backend->waves, a->shape, a->data, at, 1, values);
}

void store_get(const store *s, const array *a, int64_t at, double *values) {
  tg_unpack(s->backend->waves, a->shape, a->data, at, 1, values);
}

int64_t store_bytes(const store *s) {
  int64_t bytes = 0;
  for (const array *a = s->first; a != NULL; a = a->next) bytes += (int64_t)a->bytes;
  return bytes;
}

void store_free(store *s) {
  if (s->device != NULL) s->backend->device->close(s->device);
  s->device = NULL;
  while (s->first != NULL) {
    array *a = s->first;
    s->first = a->next;
    if (a->data != &a->list) alloc_pages_free(a->data, a->bytes);
    tg_list_free(&a->list);
    free(a->mirrored);
    free(a);
  }
}
