/* Point sources. The kernels add them at the end of each prediction; this says how much.
 *
 * An *entry* of the kernels' list `sources` adds an amount of each unknown, which changes with each step, times a fixed
 * shape. A source usually has an entry of its own, with its delta function as the shape. But a cell with more sources
 * than the basis has rows is *crowded*: it has an entry for each row instead, and the host sums its sources into those.
 * So a finely sampled fault costs the kernels little, and a subfault costs the host only while it slips. */
#pragma once

#include "solver/domain/domain.h"

typedef struct sources {
  const tg_argument *amount;
  struct source_cell *cells; /* Those that have sources, by cluster. */
  struct member *members;    /* The sources, by cell and then in the problem's order. */
  int64_t *member_of;        /* Of each of the problem's sources. */

  /* Where each cluster begins, and where the last ends. */
  int64_t first_cell[LTS_MAX_CLUSTERS + 1], first_entry[LTS_MAX_CLUSTERS + 1];

  double *deltas;    /* Of the members of crowded cells. */
  double *strengths; /* The root of each source's energy, were it released at once. */
  int64_t active[2]; /* The ticks outside which the kernels need not look at any source. */

  double *state; /* All that sources_prepare changes. Copy it to come back to a tick. */
  size_t state_bytes;
} sources;

status sources_create(domain *d, sources *out, error *err); /* Free it after a failure too. */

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

/* The derivative of some function with respect to one source's amounts in a step (see release_amounts), from that with
 * respect to the amounts of its cluster's entries, of_entries[entry][UNKNOWNS]. */
void sources_chain(const sources *s, const domain *d, int64_t source, const double *of_entries,
                   double of_source[UNKNOWNS]);

void sources_free(sources *s); /* Accepts a zeroed value. */
