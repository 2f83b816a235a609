#include "solver/lists/compensation.h"

#include <string.h>

status compensation_create(domain *d, error *err) {
  const problem *p = d->problem;
  status st = OK;
  list_draft drafts[CELL_KINDS] = {{0}};
  for (int64_t n = 0; n < p->compensated_count && st == OK; n++) {
    int32_t entry[COMPENSATED_RECORDS];
    for (int k = 0; k < COMPENSATED_RECORDS; k++) entry[k] = domain_bulk_record(d, n, k);
    st = domain_draft_entry(d, drafts, p->compensated[n], entry, COMPENSATED_RECORDS, err);
  }
  return domain_add_lists(d, "compensated", drafts, st, err);
}

static int stress_size(const domain *d) { return VX * rows_at_order(d->problem->order); }

int compensation_record_size(const domain *d) { return 3 * stress_size(d); }

static const array *state_of(const domain *d, local_index cell) {
  return store_find(&d->store, domain_kind(d, cell), "q", 0);
}

static const array *memory_of(const domain *d) { return store_find(&d->store, CELL_ELASTIC, "memory", 0); }

void compensation_read(const domain *d, int64_t place, double *record) {
  const local_index cell = d->problem->compensated[place];
  const int size = stress_size(d);
  double q[MAX_COEFFICIENTS];
  store_get(&d->store, state_of(d, cell), d->layout.element[cell], q);
  memcpy(record, q, (size_t)size * sizeof *q);
  for (int k = BULK; k < ARREARS + HALVES; k++)
    store_get(&d->store, memory_of(d), domain_bulk_record(d, place, k), record + size + k * size / HALVES);
}

void compensation_write(const domain *d, int64_t place, const double *record) {
  const local_index cell = d->problem->compensated[place];
  const int size = stress_size(d);
  double q[MAX_COEFFICIENTS];
  store_get(&d->store, state_of(d, cell), d->layout.element[cell], q);
  memcpy(q, record, (size_t)size * sizeof *q);
  store_put(&d->store, state_of(d, cell), d->layout.element[cell], q);
  for (int k = BULK; k < ARREARS + HALVES; k++)
    store_put(&d->store, memory_of(d), domain_bulk_record(d, place, k), record + size + k * size / HALVES);
}
