#include "physics/compensation.h"

#include "base/alloc.h"
#include "solver/domain/terms.h"

#include <stdlib.h>
#include <string.h>

/* The records of a cell, as its entry has them: the bulk, the arrears, and two that last only through a step. */
enum { BULK = 0, CARRIED_RECORDS = 2 * HALVES, RECORDS = 3 * HALVES };

typedef struct compensation {
  array *memory;
  int32_t *first_record; /* By place. */
} compensation;

static int compare_cells(const void *a, const void *b) { return *(const local_index *)a - *(const local_index *)b; }

static int64_t place_of(const compensated_cells *c, local_index cell) {
  const local_index *found = bsearch(&cell, c->cells, (size_t)c->count, sizeof cell, compare_cells);
  return found - c->cells;
}

static local_index cell_at(const active_term *t, int64_t place) {
  return ((const compensated_cells *)t->data)->cells[place];
}

static int32_t record_of(const active_term *t, int64_t place, int which) {
  const compensation *own = t->work;
  return own->first_record[place] + which * domain_set(t->domain, cell_at(t, place))->program->lanes;
}

int32_t compensation_bulk_record(const active_term *t, int64_t place, int half) {
  return record_of(t, place, BULK + half);
}

int32_t compensation_bulk_of_cell(const active_term *t, local_index cell, int half) {
  if (cell == IDLE_LANE || !term_is_in(t, cell)) return TG_NO_RECORD;
  return compensation_bulk_record(t, place_of(t->data, cell), half);
}

static void count_entries(const void *data, const problem *p, int32_t *entries) {
  const compensated_cells *c = data;
  (void)p;
  for (int64_t place = 0; place < c->count; place++) entries[c->cells[place]] = 1;
}

/* The pools are fastest in whole blocks, so a block with one compensated cell gets records for all its lanes. Returns
 * their number. */
static int64_t number_records(const active_term *t) {
  const compensation *own = t->work;
  int64_t records = 0;
  FOR_EACH_SET(set, &t->domain->sets) {
    const int lanes = set->program->lanes;
    for (int64_t first = 0; first < set->elements; first += lanes) {
      if (!term_is_in_block(t, set, first / lanes)) continue;
      for (int lane = 0; lane < lanes; lane++) {
        const local_index cell = set->cell[first + lane];
        if (cell != IDLE_LANE && term_is_in(t, cell))
          own->first_record[place_of(t->data, cell)] = (int32_t)records + lane;
      }
      records += RECORDS * lanes;
    }
  }
  return records;
}

static status plan(active_term *t, error *err) {
  const compensated_cells *c = t->data;
  compensation *own = t->work;
  own->first_record = alloc_array(c->count, sizeof *own->first_record);
  if (own->first_record == NULL) return fail_memory(err);
  TRY(store_add_records(&t->domain->store, SOLID_MEMORY, number_records(t), &own->memory, err));
  for (int64_t place = 0; place < c->count; place++) {
    int32_t entry[RECORDS];
    for (int k = 0; k < RECORDS; k++) entry[k] = record_of(t, place, k);
    TRY(term_add_entry(t, c->cells[place], entry, err));
  }
  return OK;
}

static void release(active_term *t) { free(((compensation *)t->work)->first_record); }

static int half_size(const active_term *t) { return HALF * rows_at_order(t->domain->problem->order); }

static void add_bulk(const active_term *t, local_index cell, double share, double *q) {
  const compensation *own = t->work;
  (void)share;
  for (int half = 0; half < HALVES; half++) {
    double bulk[HALF * MAX_ROWS];
    array_get(own->memory, record_of(t, place_of(t->data, cell), BULK + half), bulk);
    for (int n = 0; n < half_size(t); n++) q[half * half_size(t) + n] += bulk[n];
  }
}

/* A record of the state is three stresses: the remainder, the bulk and the arrears. */
static void get(const active_term *t, int64_t place, double *numbers) {
  const compensation *own = t->work;
  double q[MAX_CELL_VALUES];
  domain_read_cell(t->domain, cell_at(t, place), q);
  memcpy(numbers, q, (size_t)(HALVES * half_size(t)) * sizeof *q);
  for (int k = 0; k < CARRIED_RECORDS; k++)
    array_get(own->memory, record_of(t, place, k), numbers + (HALVES + k) * half_size(t));
}

static void put(active_term *t, int64_t place, const double *numbers) {
  const compensation *own = t->work;
  double q[MAX_CELL_VALUES];
  domain_read_cell(t->domain, cell_at(t, place), q);
  memcpy(q, numbers, (size_t)(HALVES * half_size(t)) * sizeof *q);
  domain_write_cell(t->domain, cell_at(t, place), q);
  for (int k = 0; k < CARRIED_RECORDS; k++)
    array_put(own->memory, record_of(t, place, k), numbers + (HALVES + k) * half_size(t));
}

static global_id key(const active_term *t, int64_t place) {
  return mesh_cell_id(t->domain->problem->mesh, cell_at(t, place));
}

static int state_parts(const active_term *t, state_part out[MAX_TERM_PARTS]) {
  out[0] = (state_part){.name = "compensated",
                        .size = (HALVES + CARRIED_RECORDS) * half_size(t),
                        .count = ((const compensated_cells *)t->data)->count,
                        .key = key,
                        .get = get,
                        .put = put};
  return 1;
}

const term compensation_term = {
    .name = "compensation",
    .list = "compensated",
    .count_entries = count_entries,
    .work_bytes = sizeof(compensation),
    .plan = plan,
    .release = release,
    .state_parts = state_parts,
    .complete_reading = add_bulk,
    .is_forward_only = true,
};
