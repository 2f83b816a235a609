#include "physics/displacement.h"

#include "base/alloc.h"
#include "solver/domain/terms.h"

#include <string.h>

static const char *const pools[] = {"travelled", NULL};

int displacement_state_size(int order) { return 3 * rows_at_order(order); }

static void count_entries(const void *data, const problem *p, int32_t *entries) {
  (void)data;
  for (int n = 0; n < p->sampler_count; n++) {
    const point_sampler *s = p->samplers[n];
    for (int64_t i = 0; i < s->cell_count && s->integral_columns != NULL; i++) entries[s->cells[i]] = 1;
  }
}

static status plan(active_term *t, error *err) {
  const local_index cells = t->domain->problem->mesh->cell_count;
  t->cell_of = alloc_array(cells, sizeof *t->cell_of);
  if (t->cell_of == NULL) return fail_memory(err);
  TRY(term_add_block_records(t, pools, err));
  for (local_index cell = 0; cell < cells; cell++) {
    if (!term_is_in(t, cell)) continue;
    t->cell_of[t->records++] = cell;
    TRY(term_add_entry(t, cell, &t->record_of[cell], err));
  }
  return OK;
}

static const array *pool_of(const active_term *t, local_index cell) {
  return store_find(&t->domain->store, domain_set(t->domain, cell), pools[0], 0);
}

/* Zeros fill what a cell of a lower order leaves. */
static void get(const active_term *t, int64_t place, double *numbers) {
  const local_index cell = t->cell_of[place];
  memset(numbers, 0, (size_t)displacement_state_size(t->domain->problem->order) * sizeof *numbers);
  array_get(pool_of(t, cell), t->record_of[cell], numbers);
}

static void put(active_term *t, int64_t place, const double *numbers) {
  const local_index cell = t->cell_of[place];
  array_put(pool_of(t, cell), t->record_of[cell], numbers);
}

static int state_parts(const active_term *t, state_part out[MAX_TERM_PARTS]) {
  const int size = displacement_state_size(t->domain->problem->order);
  out[0] = (state_part){t->term->name, t->records, size, .key = term_cell_key, .get = get, .put = put};
  return 1;
}

const term displacement_term = {
    .name = "displacement",
    .list = "displaced",
    .count_entries = count_entries,
    .plan = plan,
    .state_parts = state_parts,
    .is_forward_only = true,
};
