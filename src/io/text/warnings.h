/* Warnings about input, which do not stop a run. They are kept for the caller to print. */
#pragma once

#include "base/error.h"

enum { MAX_WARNINGS = 10 };

typedef struct warnings {
  int64_t count; /* Of all of them; only the first MAX_WARNINGS are kept. */
  error kept[MAX_WARNINGS];
} warnings;

/* Counts a warning and, if there is room, words it with `write`: error_set or node_error. */
#define warn_with(list, write, ...)                                                                                    \
  do {                                                                                                                 \
    if ((list)->count < MAX_WARNINGS) write(&(list)->kept[(list)->count], __VA_ARGS__);                                \
    (list)->count++;                                                                                                   \
  } while (0)
