#include "runs.h"

#include <string.h>

void start_run(coupled *c, coupled_size size, const char *backend) {
  error err = {{0}};
  SUCCEEDS(coupled_create(c, size, backend, &err));
  SUCCEEDS(coupled_start(c, &err));
}

void finish_run(coupled *c) {
  error err = {{0}};
  SUCCEEDS(coupled_finish(c, &err));
}

void whole_run(coupled *c, coupled_size size, const char *backend) {
  start_run(c, size, backend);
  finish_run(c);
}

void advance_run(coupled *c, int64_t ticks) {
  error err = {{0}};
  SUCCEEDS(solver_advance(c->solver, ticks, &err));
}

bool same_bits(const coupled *a, const coupled *b) {
  return a->row_count == b->row_count && memcmp(a->rows, b->rows, (size_t)a->row_count * sizeof *a->rows) == 0 &&
         coupled_difference(a, b) == 0;
}

void assert_clean(void) {
  cr_assert_eq(standin_held.allocations, 0);
  cr_assert_eq(standin_held.handles, 0);
  cr_assert_eq(standin_count.broken_rules, 0);
}
