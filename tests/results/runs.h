/* Short runs of everything.yaml, with their results in the test's directory. */
#pragma once

#include "../support/program.h"

/* The arguments for one at order 2. */
static inline const char *everything(const char *folder, const char *options) {
  return formatted("'" SOURCE_DIR "/tests/results/everything.yaml' --set order=2 --output %s %s", folder, options);
}

#define SHORT "--set end_time=0.61 --set checkpoint.at_end=true "
#define SAME_RESULTS "diff -rq -x summary.json -x report.html -x checkpoint.h5 -x run.json -x config.yaml "
