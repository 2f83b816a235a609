/* The sources by cell, as the files that implement their term see them.
 *
 * An *entry* of the kernels' list `sources` adds an amount of each component, which changes with each step, times a
 * fixed shape. A source usually has an entry of its own, with its delta function as the shape. But a cell with more
 * sources than the basis has rows is *crowded*: it has an entry for each row instead, and the host sums its sources
 * into those. So a finely sampled fault costs the kernels little, and a subfault costs the host only while it slips.
 *
 * In a set with slopes, each source of a cell that is not crowded has three more entries, after those of all the cell's
 * sources. Their shapes are the derivatives of its own by its position. They add nothing, but a run backwards finds
 * what they would do. */
#pragma once

#include "physics/release.h"
#include "physics/time_cursor.h"
#include "solver/domain/terms.h"

/* A cell's filter runs once for each part of each member's moment. If the cell is crowded it runs on the sums instead:
 * for each row, once for the mean normal stress and once for each stress of the deviator. */
enum { FILTERS_PER_ROW = 1 + STRESSES };

/* Fewer are not worth starting threads for, or skipping ticks for. */
enum { MANY_SOURCES = 1000 };

/* It has all that most steps read, so that they go through memory in order. */
typedef struct member {
  double start, end; /* Of its time function. */
  time_cursor cursor;
  double whole[COMPONENTS]; /* From release_whole. */
  double *delta;            /* NULL unless its cell is crowded. Any slopes follow it. */
  const point_source *source;
  int64_t entry;       /* Its own, or the first of its crowded cell. */
  int64_t first_slope; /* The entry, if it has such. */
} member;

static inline int64_t member_entry(const member *m, int shape) {
  return shape == 0 || m->delta != NULL ? m->entry : m->first_slope + shape - 1;
}

typedef struct source_cell {
  local_index cell;
  bool crowded;
  member *members;
  int64_t count;
  double start, end; /* The first and the last of its members'. */
  release_filter filter;

  /* Both lie in the `state` of all sources. */
  double *released;      /* By each member, so far. */
  double *filter_states; /* Each of release_state_size. */
} source_cell;

/* The term's work. */
typedef struct sources {
  const tg_program *program;
  const tg_argument *amount;
  source_cell *cells; /* Those that have sources, by cluster. */
  member *members;    /* The sources, by cell and then in the list's order. */
  int64_t *member_of; /* Of each source in the list. */

  /* Where each cluster begins, and where the last ends. */
  int64_t first_cell[LTS_MAX_CLUSTERS + 1], first_entry[LTS_MAX_CLUSTERS + 1];

  double *deltas;    /* Of the members of crowded cells. */
  double *norms;     /* The root of each source's energy, were it released at once. */
  int64_t active[2]; /* The ticks outside which the kernels need not look at any source. */

  double *state; /* All that a step changes. */
  size_t state_bytes;

  /* In an adjoint run: for each cluster, the derivative by its entries' amounts, as [step][entry][COMPONENTS]. */
  double *derivatives[LTS_MAX_CLUSTERS];
} sources;

/* The stream's calls: see solver/term.h. The first two are in sources_release.c, and the others in sources_adjoint.c.
 */
void sources_give(active_term *t, int64_t tick, int due, void *pool);
void sources_resume(active_term *t, int64_t tick);
double sources_adjoint_bytes(const active_term *t);
status sources_prepare_adjoint(active_term *t, error *err);
status sources_take_derivatives(active_term *t, int64_t tick, int due, const void *pool, error *err);

/* After an adjoint run: the derivative by what a source adds to each component, in one of its cell's steps. Shape
 * 0 is its own, and 1 to 3 are any slopes. */
void sources_derivative(const domain *d, int64_t source, int shape, int64_t step, double derivative[COMPONENTS]);
