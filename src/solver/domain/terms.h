/* The terms of a domain: what the solver does with all of them, and what each may ask for. See solver/term.h. */
#pragma once

#include "solver/domain/domain.h"

#define FOR_EACH_TERM(name, d)                                                                                         \
  for (active_term * (name) = terms_next(d, NULL); (name) != NULL; (name) = terms_next(d, name))

active_term *terms_next(const domain *d, const active_term *before); /* Of those in use, or NULL after the last. */
active_term *terms_find(const domain *d, const term *wanted);        /* NULL if it is not in use. */

status terms_create(domain *d, error *err);
void terms_free(domain *d); /* Also after a failure. */

/* Makes the split terms act for this share of a step. The store must be placed. */
status terms_set_split_share(domain *d, double share, error *err);

/* The share of a step for which the split terms have yet to act on the corrected solution at a tick. */
static inline double terms_share_owed(int64_t tick) { return tick > 0 ? 0.5 : 0; }

/* The `split_power` of kernels/readings.tg, for that solution and a share of a step after it. */
static inline double terms_split_power(const domain *d, int64_t tick, double elapsed) {
  return (terms_share_owed(tick) + elapsed) / d->split_share;
}

/* The solution in a cell as q[COMPONENTS][domain_rows], from the host's copy, once the split terms have acted for that
 * share.
 */
void terms_read_cell(const domain *d, local_index cell, double share, double *q);

/* Fills `out`, and returns their number. */
int term_state_parts(active_term *t, state_part out[MAX_TERM_PARTS]);

/* The rest are for the terms themselves. */

bool term_is_in(const active_term *t, local_index cell);
bool term_is_in_block(const active_term *t, const element_set *set, int64_t block); /* In any of its cells. */

/* A `count_entries` for a term whose data is a double for each cell. Those where it is positive have the term. */
void term_count_positive(const void *data, const problem *p, int32_t *entries);

/* For `plan`: puts an entry on the term's list, for a cell or for any element. */
status term_add_entry(active_term *t, local_index cell, const int32_t *entry, error *err);
status term_add_element_entry(active_term *t, const element_set *set, int64_t element, const int32_t *entry,
                              error *err);

/* For `plan`: gives each entry that `count_entries` has counted a record in those of these interleaved pools that its
 * set has. Their names end with NULL. They lie like the cells, which is fast. The second then finds that of a cell's
 * entry, from 0. */
status term_add_block_records(active_term *t, const char *const *pools, error *err);
static inline int32_t term_record(const active_term *t, local_index cell, int entry) {
  return t->record_of[cell] + entry * domain_set(t->domain, cell)->program->lanes;
}

/* The period of the last cluster whose step is at most so many seconds, or 1. */
int64_t term_period_within(const active_term *t, double seconds);

/* The ticks, and the seconds, from one time that a term acts on a cell to the next. */
static inline int64_t term_period(const active_term *t, local_index cell) {
  return t->period > domain_period(t->domain, cell) ? t->period : domain_period(t->domain, cell);
}
static inline double term_step(const active_term *t, local_index cell) {
  return (double)term_period(t, cell) * t->domain->clusters.dt;
}

/* For `fill`: the seconds for which a split term acts on a cell, and the cell's record of a pool if the term has no
 * `plan`. */
static inline double term_split_time(const active_term *t, local_index cell) {
  return t->domain->split_share * domain_step(t->domain, cell);
}
void term_put(const active_term *t, const char *pool, local_index cell, const double *values);

/* Collective, at a sync tick. Brings the host's copy of its state up to date. */
status term_fetch_state(const active_term *t, error *err);

global_id term_cell_key(const active_term *t, int64_t record); /* The `key` of a part whose cells are in `cell_of`. */
