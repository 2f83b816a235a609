#include "runs.h"

#include <math.h>
#include <stdlib.h>

ScratchSuite(restart);

Test(restart, extends_a_finished_run_to_the_bits_of_a_long_one) {
  static const char *const variants[] = {
      "--set 'sponge={thickness: 500}' --set 'initial.gaussian={center: [0, 0, -900], sigma: 400}'",
      "--set precision=single"};
  for (int i = 0; i < COUNT_OF(variants); i++) {
    run_well(everything("long", variants[i]));
    run_well(everything("out", formatted(SHORT "%s", variants[i])));
    cr_assert_neq(system(SAME_RESULTS "long out >/dev/null"), 0);
    expect_contains(run_well(everything("out", formatted("--restart %s", variants[i]))).err, "from the checkpoint at");
    cr_expect_eq(system(SAME_RESULTS "long out && rm -r long out"), 0);
  }
}

static void expect_same_last_value(const char *path, const char *expected_path) {
  const char *found = read_text(path), *expected = read_text(expected_path);
  const double value = strtod(strrchr(expected, ',') + 1, NULL);
  cr_expect(value != 0 && count_lines(found) == count_lines(expected));
  cr_expect_float_eq(strtod(strrchr(found, ',') + 1, NULL), value, 1e-9 * fabs(value));
}

#define VERSION1 "'" SOURCE_DIR "/tests/results/version1'"

Test(restart, goes_on_from_a_checkpoint_of_version_1) {
  cr_assert_eq(system("cp -r " VERSION1 "/stopped out && chmod -R u+w out"), 0);
  expect_contains(run_well(VERSION1 "/config.yaml --output out --restart").err, "from the checkpoint at t = 0.48 s");
  run_well(VERSION1 "/config.yaml --output long --set time_stepping.cfl=0.48");
  expect_same_last_value("out/receivers/rock.csv", "long/receivers/rock.csv");
  expect_same_last_value("out/receivers/air.csv", "long/receivers/air.csv");
}

Test(restart, goes_on_with_another_back_end) {
  run_well(everything("long", ""));
  run_well(everything("out", SHORT "--set backend=reference"));
  run_well(everything("out", "--restart"));
  expect_same_last_value("out/receivers/deep.csv", "long/receivers/deep.csv");
}
