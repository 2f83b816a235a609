/* Point sources. The kernels add them at the end of each prediction; this says how much. */
#pragma once

#include "solver/domain.h"

typedef struct sources {
  residents order;
  const tg_argument *amount;
  double *strengths; /* The root of each one's energy, were it released at once. */
} sources;

status sources_create(domain *d, sources *out, error *err);

/* Writes what the sources of the due clusters release in the steps that begin at this tick, as the kernels' pool
 * `amount`, which takes sources_bytes. */
void sources_prepare(const sources *s, const domain *d, int64_t tick, int due, void *pool);
size_t sources_bytes(const sources *s, const domain *d, int due);

void sources_free(sources *s); /* Accepts a zeroed value. */
