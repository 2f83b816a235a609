/* Which of a build's programs a card gets. This table takes the place of the build's. */
#include "kernels/programs.h"
#include "solver/device/backend.h"
#include "standin.h"

#include <criterion/criterion.h>
#include <string.h>

extern const tg_program waves_o2_double_standin, waves_o2_double_reference;

static tg_program for_86, for_90, for_amd, for_cpu;

const kernel_set kernel_sets[] = {
    {.order = 2, .waves = &for_cpu},
    {.order = 2, .waves = &for_90, .capability = 90},
    {.order = 2, .waves = &for_86, .capability = 86},
    {.order = 3, .waves = &for_86, .capability = 86},
    {.order = 3, .waves = &for_cpu},
    {.order = 4, .waves = &for_cpu},
    {.order = 4, .waves = &for_amd},
};
const int kernel_set_count = sizeof kernel_sets / sizeof kernel_sets[0];

static void copy_programs(void) {
  for_86 = for_90 = for_amd = waves_o2_double_standin;
  for_amd.backend = "hip";
  for_cpu = waves_o2_double_reference;
  for_cpu.backend = "simd";
}

TestSuite(choice, .init = copy_programs);

static const tg_program *chosen(standin_card card, int order, const char *name, error *err) {
  backend b;
  standin.card = card;
  return backend_choose(name, order, PRECISION_DOUBLE, &b, err) == OK ? b.waves : NULL;
}

Test(choice, a_card_gets_the_newest_code_that_it_can_run) {
  error err;
  cr_expect_eq(chosen(STANDIN_SM_90, 2, "auto", &err), &for_90);
  cr_expect_eq(chosen(STANDIN_SM_86, 2, "cuda", &err), &for_86);
  cr_expect_eq(chosen(STANDIN_SM_90, 3, "auto", &err), &for_86);
}

Test(choice, a_card_that_is_older_than_all_the_code_is_refused) {
  for (int order = 2; order <= 3; order++) {
    error err;
    cr_assert_null(chosen(STANDIN_SM_80, order, "auto", &err));
    cr_expect_not_null(strstr(err.message, "add sm_80 to SEISSOLC_GPU_ARCHS"), "%s", err.message);
    cr_expect_eq(chosen(STANDIN_SM_80, order, "simd", &err), &for_cpu);
  }
}

Test(choice, auto_takes_hip_and_cuda_is_not_its_name) {
  error err;
  cr_expect_eq(chosen(STANDIN_GFX90A, 4, "auto", &err), &for_amd);
  cr_assert_null(chosen(STANDIN_GFX90A, 4, "cuda", &err));
  cr_expect_not_null(strstr(err.message, "auto, simd, hip"), "%s", err.message);
}
