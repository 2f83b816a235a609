/* The order of cells in memory. In each element set, those next to another rank come first. Each zone is sorted by
 * cluster, so that those due at a tick lead it; then by the lists that they are on, so that few blocks pay for a list;
 * then by their start; and then along a space-filling curve. Each cluster begins a new block. Last, a cluster's blocks
 * are sorted by their earliest start, so that those that have started lead it. */
#pragma once

#include "solver/domain/element_set.h"

/* By cell. */
typedef struct layout {
  uint8_t *set_of;
  local_index *element; /* Within its set. */
  uint16_t *terms_of;   /* See layout_has_term. */
} layout;

/* The earlier a term is in the list, the more it counts in the order. */
static inline unsigned layout_term_bit(int term_number) { return 1U << (MAX_TERMS - 1 - term_number); }
static inline bool layout_has_term(const layout *l, local_index cell, int term_number) {
  return (l->terms_of[cell] & layout_term_bit(term_number)) != 0;
}

/* Fills `entries` for one of the terms that a problem uses, as count_entries in term.h. */
void layout_count_entries(const problem *p, int term_number, int32_t *entries);

/* Gives the sets their elements too. Free it after a failure too. */
status layout_create(const problem *p, const lts_clusters *c, element_sets *sets, layout *out, error *err);
void layout_free(layout *l, element_sets *sets); /* Accepts zeroed values. */
