/* What the runtime for AMD's cards says of a machine. The stand-in plays HIP, and `access` the driver's device file. */
#include "standin.h"

#include <criterion/criterion.h>
#include <string.h>
#include <tensorgen/cuda.h>
#include <unistd.h>

static bool has_driver, may_open;

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name. */
int __wrap_access(const char *path, int mode) {
  return strcmp(path, "/dev/kfd") == 0 && has_driver && (mode == F_OK || may_open) ? 0 : -1;
}

static void expect_answer(tg_card_state state, const char *words) {
  tg_error why = {""};
  cr_expect_eq(tg_cuda_find_card(&(tg_card){0}, &why), state, "%s", why.message);
  cr_expect_not_null(strstr(why.message, words), "%s", why.message);
}

Test(amd_driver, a_card_that_cannot_be_opened_is_not_absent) {
  standin.card = STANDIN_GFX90A;
  standin.machine = STANDIN_NO_CARD;
  expect_answer(TG_CARD_ABSENT, "no AMD GPU driver");
  has_driver = true;
  expect_answer(TG_CARD_UNUSABLE, "join the group");
  may_open = true;
  expect_answer(TG_CARD_ABSENT, "no AMD GPU is visible");
  standin.machine = STANDIN_MIXED_DRIVERS;
  expect_answer(TG_CARD_UNUSABLE, "rocminfo");
  standin.machine = STANDIN_ONE_CARD;
  expect_answer(TG_CARD_READY, "");
}
