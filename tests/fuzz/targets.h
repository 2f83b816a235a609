/* The readers to try, each with a valid file from seeds/ to start from. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

typedef struct target {
  const char *name, *file;
  status (*read)(const struct target *t, error *err); /* In a copy of seeds/. */
  const char *argument;
} target;

/* Makes the valid files that are not among the seeds. */
bool targets_prepare(void);

extern const target targets[]; /* Ends at a NULL name. */
