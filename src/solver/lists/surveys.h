/* Surveys. When a cluster begins a step that holds the time of a sample, the host expands its cells' series for itself.
 * So no survey cuts a step, or changes a result. */
#pragma once

#include "solver/lists/losses.h"
#include "solver/sample_sink.h"

typedef struct surveys {
  const domain *domain;
  const losses *losses;
  sample_sink sink;

  struct survey_run *runs;
} surveys;

/* Borrows `d` and `l`. Free it after a failure too. */
status surveys_create(const domain *d, const losses *l, sample_sink sink, surveys *out, error *err);

/* The next tick at which some cluster must be taken, or INT64_MAX. It is the same on all ranks. */
int64_t surveys_next_tick(const surveys *s);

/* Collective, at that tick, when the host has the due clusters' corrected solution. Hands over what is complete. */
status surveys_take(surveys *s, int64_t tick, error *err);

/* Makes the next sample the first that is at or after this sync tick. */
void surveys_resume(surveys *s, int64_t tick);

void surveys_free(surveys *s); /* Accepts a zeroed value. */
