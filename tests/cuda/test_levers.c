/* How a kernel is put on a GPU changes no bit of its results. */
#include "standin.h"

#include <criterion/criterion.h>
#include <tensorgen/compare.h>

extern const tg_program waves_o4_double_standin, waves_without_levers;

Test(levers, keep_the_bits) {
  cr_assert_eq(waves_without_levers.kernel_count, 2);
  for (int n = 0; n < 2 * waves_without_levers.kernel_count; n++) {
    const tg_kernel *plain = &waves_without_levers.kernels[n / 2];
    standin.reverse = n % 2;
    double difference = 1;
    tg_error err = {{0}};
    cr_assert(tg_compare(tg_find_kernel(&waves_o4_double_standin, plain->name), plain, 7, &difference, &err), "%s",
              err.message);
    cr_expect_eq(difference, 0, "%s differs by %g", plain->name, difference);
  }
}
