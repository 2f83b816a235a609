/* What observers ask of a solver that is yet to be made. Requests go into the model's problem, and its samples come
 * back to those who asked. Nothing here is collective, but all ranks make the same calls. */
#pragma once

#include "setup/model.h"

enum { MAX_SINKS = 8 };

typedef struct timed_sampler {
  point_sampler as_asked, with_timing;
  double *timer;
} timed_sampler;

/* Starts zeroed but for `model`, which then points into it. */
typedef struct requests {
  model *model;
  double *timer; /* Of the observer that is asking. It gains the wall time of its samplers. */
  int sink_count;
  sample_sink sinks[MAX_SINKS];
  timed_sampler samplers[MAX_SAMPLERS];
} requests;

/* Each sample of each receiver. */
void request_samples(requests *all, bool with_rotation, sample_sink sink);

void request_strain(requests *all); /* In those samples. */

/* Values at points in many cells, with their displacement if it has `integral_columns`. Borrows what `wanted` points
 * to. */
void request_sampler(requests *all, point_sampler wanted);

/* A term that keeps something in the kernels. Borrows its data. One observer may ask for each. */
void request_term(requests *all, const term *t, const void *data);

/* Tells of numbers that all ranks' checkpoints will have besides. */
static inline void request_room(requests *all, double numbers) { all->model->whole.observed_numbers += numbers; }
