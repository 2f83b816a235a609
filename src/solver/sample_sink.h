/* Where receivers' samples go. */
#pragma once

#include "solver/problem.h"

/* Each receiver gets its samples in order, on the caller's thread. A status other than OK stops the run. */
typedef struct sample_sink {
  status (*take)(void *context, int64_t receiver, int64_t sample, const double values[UNKNOWNS], error *err);
  void *context;
} sample_sink;
