/* The entries of memory that an unrolled stage reads and writes, over all its iterations. */
#pragma once

#include "ir/program.h"

/* Visits each load and store of a tensor that is not a constant. Records of pools are left out. */
void stage_visit(context *c, const stage *s, void (*visit)(void *data, const tensor *t, int address, bool write),
                 void *data);

/* Sets of entries, over all of a kernel's tensors. Temporaries that have been given the same memory share entries. A
 * pool has one for each entry of each map, so that writes through different ones do not conflict. */
typedef struct footprint {
  int words;
  uint64_t *read, *written;
} footprint;

footprint *stage_footprints(context *c, const kernel *k); /* One for each stage. */

footprint footprint_empty(context *c, const footprint *like);
void footprint_add(footprint *to, const footprint *more);

/* Whether one writes what the other reads or writes. */
bool footprints_conflict(const footprint *a, const footprint *b);
