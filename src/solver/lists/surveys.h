/* Surveys. When a cluster begins a step that holds the time of a sample, a kernel expands its listed cells' series up
 * to that time. So no survey cuts a step, or changes a result. */
#pragma once

#include "solver/domain/reader.h"
#include "solver/lists/losses.h"
#include "solver/lists/tiles.h"
#include "solver/sample_sink.h"

/* A range of a sample that the device has been asked for. */
typedef struct awaited_range {
  const tiling *tiling;
  const tile_range *range;
  const void *tiles;
  float *values;
} awaited_range;

typedef struct surveys {
  const domain *domain;
  const losses *losses;
  sample_sink sink;

  tiling *tilings;
  struct survey_run *runs;
  awaited_range awaited[BATCH_SLOTS][MAX_READING_LAUNCHES];
  int awaited_count[BATCH_SLOTS];
} surveys;

/* Borrows `d` and `l`. Free it after a failure too. */
status surveys_create(domain *d, const losses *l, sample_sink sink, surveys *out, error *err);

/* The next tick at which some cluster must be taken, or INT64_MAX. It is the same on all ranks. */
int64_t surveys_next_tick(const surveys *s);

/* At that tick, once the due clusters' correction has been submitted. It waits for the device only if the values do not
 * fit two readings. */
status surveys_take(surveys *s, reader *r, int64_t tick, error *err);

/* Waits for all that has been taken. Nothing else may use the reader before that. */
status surveys_collect(surveys *s, const reader *r, error *err);

/* Collective, after that. Gives the sink the samples that are complete. */
status surveys_hand_over(surveys *s, error *err);

/* Makes the next sample the first that is at or after this sync tick. */
void surveys_resume(surveys *s, int64_t tick);

void surveys_free(surveys *s); /* Accepts a zeroed value. */
