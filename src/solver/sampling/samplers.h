/* Runs the point samplers. When a cluster begins a step that holds the time of a sample, a kernel expands its listed
 * cells' series up to that time. So no sampler cuts a step, or changes a result. */
#pragma once

#include "solver/domain/reader.h"
#include "solver/sampling/tiles.h"

/* A range of a sample that the device has been asked for. */
typedef struct awaited_range {
  const tiling *tiling;
  const tile_range *range;
  const void *tiles;
  float *values;
} awaited_range;

typedef struct sampling {
  const domain *domain;
  tiling *tilings;
  struct sampler_run *runs;
  awaited_range awaited[BATCH_SLOTS][MAX_READING_LAUNCHES];
  int awaited_count[BATCH_SLOTS];
} sampling;

/* Borrows `d`. Free it after a failure too. */
status sampling_create(domain *d, sampling *out, error *err);

/* The next tick at which some cluster must be taken, or INT64_MAX. It is the same on all ranks. */
int64_t sampling_next_tick(const sampling *s);

/* At that tick, once the due clusters' correction has been submitted. It waits for the device only if the values do not
 * fit two readings. */
status sampling_take(sampling *s, reader *r, int64_t tick, error *err);

/* Waits for all that has been taken. Nothing else may use the reader before that. */
status sampling_collect(sampling *s, const reader *r, error *err);

/* Collective, after that. Hands over the samples that are complete. */
status sampling_hand_over(sampling *s, error *err);

/* Makes the next sample the first that is at or after this sync tick. */
void sampling_resume(sampling *s, int64_t tick);

void sampling_free(sampling *s); /* Accepts a zeroed value. */
