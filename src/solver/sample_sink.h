/* Where the samples of receivers and surveys go. */
#pragma once

#include "solver/problem.h"

/* A sample has the unknowns and then three vectors. The rotation is half the curl of the velocity, in rad/s. */
enum {
  DISPLACEMENT = UNKNOWNS,
  ACCELERATION = DISPLACEMENT + 3,
  ROTATION = ACCELERATION + 3,
  SAMPLE_VALUES = ROTATION + 3
};

/* Both are called in order of time, on the caller's thread. A status other than OK stops the run. At a sync tick all
 * that lies before its time has been handed over, and nothing else; only the last also gives what is at its time. */
typedef struct sample_sink {
  status (*take)(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES], error *err);
  void *context;
  /* Collective: all ranks call it together, with no message in flight, and it must fail on all or none. `values` is
   * [column][listed cell][point]. */
  status (*take_survey)(void *context, int survey, int64_t sample, const float *values, error *err);
  void *survey_context;
} sample_sink;
