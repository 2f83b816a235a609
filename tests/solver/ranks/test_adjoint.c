/* Adjoint runs on CPUs. */
#include "gradients.h"

#include "solver/adjoint.h"

static void run_tests(const comm *ranks) {
  error err;
  for (int rich = 0; rich < 2; rich++) {
    check_dot_products(ranks, (gradient_case){2, 3, rich, "simd"});
    if (ranks->size == 1) check_taylor_remainders(ranks, (gradient_case){2, 2, rich, "simd"});
    for (int order = 3; order <= MAX_ORDER; order++) {
      if (adjoint_supports(order, "simd", &err) != OK) continue;
      check_dot_products(ranks, (gradient_case){order, 2, rich, "simd"});
      if (ranks->size == 1 && rich) check_taylor_remainders(ranks, (gradient_case){order, 3, rich, "simd"});
    }
  }
  check_dot_products(ranks, (gradient_case){2, 1, true, "reference"});
  if (adjoint_supports(2, "libxsmm", &err) == OK) check_dot_products(ranks, (gradient_case){2, 2, true, "libxsmm"});
  check_same_bits(ranks, (gradient_case){2, 2, true, "simd"}, ranks->size == 1 ? 1 : CUTS);
}

int main(void) { return trial_main(run_tests); }
