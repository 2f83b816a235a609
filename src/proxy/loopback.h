/* Makes one rank its own neighbour, so that an exchange can be timed on one card, without MPI.
 *
 * Some faces are cut. Each of their two sides then has a ghost across it, and a ring of its own, and its slots are
 * packed, sent and unpacked as between ranks. The results keep their bits. */
#pragma once

#include "solver/problem.h"

typedef struct loopback {
  problem problem; /* The one to solve. */
  mesh mesh;
  material *materials;
  uint8_t *orders;
  lts_clusters clusters;
} loopback;

/* Must answer alike for the two sides of a face. It is not asked about a side without a neighbour. */
typedef bool face_choice(const mesh *m, local_index side);

/* Cuts a box out of its periodic surroundings, as if it had a neighbour on each of its six sides. */
bool loopback_cuts_periodic(const mesh *m, local_index side);

/* For a problem on one rank. Borrows all that `whole` points to. `out` must not move. Free it after a failure too. */
status loopback_create(const problem *whole, face_choice *is_cut, loopback *out, error *err);
void loopback_free(loopback *l); /* Accepts a zeroed value. */
