/* Adjoint runs on CPUs. */
#include "gradients.h"

#include <stdio.h>

static struct {
  int64_t bytes; /* 0 is the real one's. */
  size_t taken;
} machine;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
int64_t __real_alloc_machine_bytes(void);
void *__real_alloc_pages(size_t bytes);

int64_t __wrap_alloc_machine_bytes(void) { return machine.bytes > 0 ? machine.bytes : __real_alloc_machine_bytes(); }

void *__wrap_alloc_pages(size_t bytes) {
  machine.taken += bytes;
  return __real_alloc_pages(bytes);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* The first check is an estimate, which leaves out idle lanes, sources and receivers. */
static void check_small_machines(const comm *ranks) {
  status st = BAD_INPUT;
  for (machine.bytes = 1 << 16; st == BAD_INPUT; machine.bytes += machine.bytes / 8) {
    error err;
    machine.taken = 0;
    st = try_adjoint(ranks, (gradient_case){2, 2, true, "reference", 3, false}, NULL, &err);
    EXPECT(st != FAILED && (double)machine.taken < 1.1 * (double)machine.bytes, "it took %zu bytes of %g",
           machine.taken, (double)machine.bytes);
  }
  machine.bytes = 0;
}

static void check_extremes(const comm *ranks) {
  check_dot_products(ranks, (gradient_case){2, 2, true, "simd", 1, false});
  check_taylor_remainders(ranks, (gradient_case){2, 2, true, "simd", MAX_MECHANISMS, false});
  for (int rich = 0; rich < 2; rich++) check_many_sources(ranks, (gradient_case){2, 2, rich, "simd", 3, false});
  check_small_machines(ranks);
}

static void check_mixture(const comm *ranks, gradient_case c) {
  if (adjoint_supports(&(problem){.physics = &wave_physics, .order = c.order, .backend = c.backend}, &(error){""}) !=
      OK) {
    if (ranks->rank == 0) printf("mixed orders are skipped: this build has no adjoints of order %d\n", c.order);
    return;
  }
  check_dot_products(ranks, c);
  if (ranks->size == 1) check_taylor_remainders(ranks, c);
  if (ranks->size > 1) check_same_bits(ranks, c, 3);
}

static void run_tests(const comm *ranks) {
  error err;
  if (ranks->size == 1) check_extremes(ranks);
  for (int rich = 0; rich < 2; rich++) {
    check_dot_products(ranks, (gradient_case){2, 3, rich, "simd", 3, false});
    if (ranks->size == 1) check_taylor_remainders(ranks, (gradient_case){2, 2, rich, "simd", 3, false});
    for (int order = 3; order <= MAX_ORDER; order++) {
      if (adjoint_supports(&(problem){.physics = &wave_physics, .order = order, .backend = "simd"}, &err) != OK)
        continue;
      check_dot_products(ranks, (gradient_case){order, 2, rich, "simd", 3, false});
      if (ranks->size == 1 && rich) check_taylor_remainders(ranks, (gradient_case){order, 3, rich, "simd", 3, false});
    }
  }
  check_dot_products(ranks, (gradient_case){2, 1, true, "reference", 3, false});
  if (adjoint_supports(&(problem){.physics = &wave_physics, .order = 2, .backend = "libxsmm"}, &err) == OK)
    check_dot_products(ranks, (gradient_case){2, 2, true, "libxsmm", 3, false});
  check_same_bits(ranks, (gradient_case){2, 2, true, "simd", 3, false}, ranks->size == 1 ? 1 : CUTS);
  check_mixture(ranks, (gradient_case){2, 3, true, "simd", 3, true});
  check_mixture(ranks, (gradient_case){4, 2, true, "simd", 3, true});
}

int main(void) { return trial_main(run_tests); }
