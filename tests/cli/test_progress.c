#include "../support/scratch.h"

#include "cli/progress.h"

#include <stdio.h>

ScratchSuite(progress);

/* What a run of 10 simulated seconds prints, if it takes `seconds` at an even pace and reports once a second. */
static const char *printed(bool in_place, int seconds) {
  FILE *file = fopen("log", "w");
  cr_assert_not_null(file);
  progress p = progress_start(file, in_place, 10);
  for (int second = 0; second < seconds; second++)
    progress_update(&p, (double)second / seconds, (double)second / seconds, second);
  progress_end(&p);
  fclose(file);
  return read_text("log");
}

Test(progress, a_terminal_keeps_one_line_and_ends_clean) {
  cr_expect_str_eq(printed(true, 2), "\r\033[K 50%  t = 5 of 10 s, 1.0 s left\r\033[K");
}

Test(progress, a_log_gets_few_plain_lines) {
  cr_expect_str_eq(printed(false, 2), "");
  cr_expect_str_eq(printed(false, 5), " 40%  t = 4 of 10 s, 3.0 s left\n 80%  t = 8 of 10 s, 1.0 s left\n");
  const int in_a_day = count_lines(printed(false, 86400));
  cr_expect(100 < in_a_day && in_a_day < 200, "%d lines", in_a_day);
}

Test(progress, durations_carry_when_they_round) {
  cr_expect_str_eq(duration_of(42.4).text, "42 s");
  cr_expect_str_eq(duration_of(59.7).text, "1 min 00 s");
  cr_expect_str_eq(duration_of(303).text, "5 min 03 s");
  cr_expect_str_eq(duration_of(3599.9).text, "1 h 00 min");
  cr_expect_str_eq(duration_of(100 * 3600 + 7 * 60).text, "100 h 07 min");
}
