/* Point sources. The kernels add them at the end of each prediction; this says how much. */
#pragma once

#include "solver/domain/domain.h"

typedef struct sources {
  cluster_order order;
  const tg_argument *amount;
  double *strengths;              /* The root of each one's energy, were it released at once. */
  struct source_clock *clocks;    /* In the order of `order`. */
  struct source_memory *memories; /* The same, or NULL without attenuation. */
  int64_t active[2];              /* The ticks outside which the kernels need not look at any source. */
} sources;

status sources_create(domain *d, sources *out, error *err);

/* Collective. Lets a large fault cost nothing before it starts to slip and after it has stopped. */
void sources_agree(sources *s, const domain *d);

static inline bool sources_are_active(const sources *s, int64_t tick) {
  return s->active[0] <= tick && tick < s->active[1];
}

/* Writes what the sources of the due clusters release in the steps that begin at this tick, as the kernels' pool
 * `amount`, which takes sources_bytes. Call it once for each active tick, in order. */
void sources_prepare(sources *s, const domain *d, int64_t tick, int due, void *pool);
size_t sources_bytes(const sources *s, const domain *d, int due);

/* Stands in for those calls up to a sync tick. */
void sources_resume(sources *s, const domain *d, int64_t tick);

/* All that those calls change, as bytes for this process to go back to. */
size_t sources_state_bytes(const sources *s, const domain *d);
void sources_save(const sources *s, const domain *d, char *state);
void sources_restore(sources *s, const domain *d, const char *state);

void sources_free(sources *s); /* Accepts a zeroed value. */
