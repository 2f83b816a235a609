/* configs/shaking.yaml, of which docs/shaking.md quotes these lines. */
#include "../support/program.h"

ScratchSuite(shaking);

Test(shaking, its_four_files_are_read_and_pass_the_check_without_a_warning) {
  const outcome o = run_well("'" SOURCE_DIR "/configs/shaking.yaml' --output out --check");
  cr_expect_str_eq(o.err, "");
  expect_contains(o.out, "160 sources, 12 receivers");
  expect_contains(o.out, "(Mw 6.22)");
  expect_contains(o.out, "strike/dip/rake 240/40/100");
  expect_contains(o.out, "it keeps its shape under the terrain");
  expect_contains(o.out, "12 receivers snapped on to the ground");
}
