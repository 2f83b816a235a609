/* Adjoint runs on GPUs. */
#include "gradients.h"
#include "standin.h"

static void run_tests(const comm *ranks) {
  check_dot_products(ranks, (gradient_case){2, 2, true, "cuda"});
  standin.reverse = true;
  check_same_bits(ranks, (gradient_case){2, 2, true, "cuda"}, 1);
  EXPECT(standin_count.kernels_run > 0 && standin_count.broken_rules == 0 && standin_held.allocations == 0,
         "a rule was broken, or something was left on the card");
}

int main(void) { return trial_main(run_tests); }
