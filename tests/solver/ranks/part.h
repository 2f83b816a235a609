/* Cuts one rank's part out of a whole problem, in the plainest way and along cuts that no partitioner would choose. */
#pragma once

#include "../term_data.h"

typedef enum cut {
  CUT_SLABS,       /* Across the periodic axis, so that two ranks meet twice. */
  CUT_RANDOM,      /* Cell by cell. */
  CUT_SEA_FLOOR,   /* Even ranks have only solid, and odd ones only fluid. */
  CUT_CLUSTERS,    /* Between every two clusters. */
  CUT_COARSEST,    /* Rank 0 has all but the coarsest cluster, so that nothing crosses at most ticks. */
  CUT_EMPTY_FIRST, /* At random, but rank 0 has nothing. */
  CUT_ONE_CELL,    /* The last rank has the first source's cell, and rank 0 has all others. */
  CUTS
} cut;

extern const char *const cut_names[CUTS];

typedef struct part {
  problem problem;
  mesh mesh; /* Borrows the whole mesh's vertices. */
  lts_clusters clusters;
  term_data terms;
  material *materials;
  uint8_t *orders;
  double *damping;
  point_source *sources;
  mesh_point *receivers;
  int64_t *whole_source, *whole_receiver; /* Each one's number in the whole problem. */
} part;

/* `whole` must have its clusters. `out` must not move. */
void part_create(const problem *whole, const comm *ranks, cut how, part *out);
void part_free(part *p);

void *must_allocate(int64_t count, size_t size);
