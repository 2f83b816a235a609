#include "binding/slot.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>

struct tg_call {
  const tg_kernel *kernel;
  tg_error err;
  tg_loop *loop; /* For the maps and lists that are given, and `loop_elements`; or NULL. */
  int64_t loop_elements;
  void **arguments;
  slot slots[];
};

tg_call *tg_call_create(const tg_program *p, int kernel) {
  const tg_kernel *k = &p->kernels[kernel];
  tg_call *c = calloc(1, sizeof *c + (size_t)k->argument_count * sizeof(slot));
  if (c == NULL) return NULL;
  c->kernel = k;
  for (int i = 0; i < k->argument_count; i++)
    c->slots[i] = (slot){.kernel = k, .argument = &k->arguments[i], .err = &c->err};
  c->arguments = calloc((size_t)k->argument_count + 1, sizeof *c->arguments);
  if (c->arguments != NULL) return c;
  free(c);
  return NULL;
}

void tg_call_destroy(tg_call *c) {
  if (c == NULL) return;
  for (int i = 0; i < c->kernel->argument_count; i++) slot_empty(&c->slots[i]);
  tg_loop_destroy(c->loop);
  free(c->arguments);
  free(c);
}

const char *tg_call_failure(const tg_call *c) { return c->err.message; }

static void drop_loop(tg_call *c) {
  tg_loop_destroy(c->loop);
  c->loop = NULL;
}

void tg_call_forget(tg_call *c, int argument) {
  if (c->slots[argument].argument->storage >= TG_MAP) drop_loop(c);
  slot_empty(&c->slots[argument]);
}

static bool has_row_for_each_element(const slot *s) {
  return s->argument->storage == TG_BATCHED || s->argument->storage == TG_MAP;
}

/* The first argument that is given and says how many elements there are, or NULL. */
static const slot *counting_slot(const tg_call *c) {
  for (const slot *s = c->slots; s < c->slots + c->kernel->argument_count; s++) {
    if (s->packed != NULL && has_row_for_each_element(s)) return s;
  }
  return NULL;
}

int64_t tg_call_elements(const tg_call *c) {
  const slot *counting = counting_slot(c);
  return counting != NULL ? counting->rows : -1;
}

static int64_t elements_to_run(const tg_call *c) {
  if (tg_call_elements(c) >= 0) return tg_call_elements(c);
  int64_t elements = 0;
  for (int i = 0; i < c->kernel->argument_count; i++) {
    if (c->slots[i].owned_elements > elements) elements = c->slots[i].owned_elements;
  }
  return elements;
}

tg_status tg_call_give(tg_call *c, int argument, const tg_array *values, const tg_array *owners) {
  tg_call_forget(c, argument);
  const slot *counting = counting_slot(c);
  slot *s = &c->slots[argument];
  tg_status st = slot_fill(s, values, owners);
  if (st != TG_OK || counting == NULL || !has_row_for_each_element(s) || s->rows == counting->rows) return st;
  st = slot_refuse(s, TG_BAD_VALUE, "has %" PRId64 " elements, but '%.50s' has %" PRId64, s->rows,
                   counting->argument->name, counting->rows);
  slot_empty(s);
  return st;
}

static tg_status check_together(const tg_call *c, int64_t elements) {
  const tg_kernel *k = c->kernel;
  for (const slot *s = c->slots; s < c->slots + k->argument_count; s++) {
    if (s->packed == NULL) return slot_refuse(s, TG_BAD_TYPE, "is missing");
    if (s->owned_elements > elements) {
      return slot_refuse(s, TG_BAD_INDEX, "has the owner %" PRId64 ", but there are %" PRId64 " elements",
                         s->owned_elements - 1, elements);
    }
  }
  for (int i = 0; i < k->access_count; i++) {
    const slot *map = &c->slots[k->accesses[i].map], *pool = &c->slots[k->accesses[i].pool];
    const highest_record h = map->highest[k->accesses[i].entry];
    if (h.record < pool->rows) continue;
    return slot_refuse(map, TG_BAD_INDEX,
                       "names record %" PRId64 " in row %" PRId64 ", but '%.50s' has %" PRId64 " records", h.record,
                       h.row, pool->argument->name, pool->rows);
  }
  return TG_OK;
}

static tg_status make_loop(tg_call *c, int64_t elements) {
  drop_loop(c);
  for (slot *s = c->slots; s < c->slots + c->kernel->argument_count; s++) {
    if (s->argument->storage != TG_LIST) continue;
    tg_list_free(&s->list);
    if (!tg_pack_list(c->kernel->program, s->argument, elements, s->rows, s->owners, s->packed, &s->list))
      return slot_refuse(s, TG_NO_MEMORY, "does not fit in memory");
  }
  c->loop = tg_loop_create(c->kernel, elements, c->arguments, &c->err);
  c->loop_elements = elements;
  return c->loop != NULL ? TG_OK : TG_BAD_VALUE;
}

tg_status tg_call_run(tg_call *c) {
  const int64_t elements = elements_to_run(c);
  for (int i = 0; i < c->kernel->argument_count; i++)
    c->arguments[i] = c->slots[i].argument->storage == TG_LIST ? &c->slots[i].list : c->slots[i].packed;
  tg_status st = check_together(c, elements);
  if (st == TG_OK && (c->loop == NULL || c->loop_elements != elements)) st = make_loop(c, elements);
  if (st == TG_OK) tg_loop_run(c->loop, c->arguments);
  return st;
}

tg_status tg_call_take(tg_call *c, int argument, const tg_array *values) {
  return slot_copy_out(&c->slots[argument], values);
}

void tg_before_fork(void) {
#if defined(__clang__) || __GNUC__ >= 9
  omp_pause_resource_all(omp_pause_soft);
#endif
}
