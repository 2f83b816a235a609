/* The motion that is left in the box. A place may be still because the waves have yet to reach it. So it is judged by
 * the strongest waves that may still come to it, against its own peak so far.
 *
 * What returns a status is collective, needs a sync tick, and gives the same bits on any number of ranks. */
#pragma once

#include "setup/model.h"
#include "solver/solver.h"

/* A wave's `strength` is its speed times the root of the impedance, which it keeps from one rock to the next. */
typedef struct motion_left {
  double *speeds;  /* For each cell, that of the waves that may come. Infinite while the sources go on. */
  double strength; /* Of the strongest wave in the box. */
  bool sources_go_on;
} motion_left;

/* How each cell's waves count, which does not change during a run. It borrows `m`. Destroy it after a failure too. */
typedef struct census census;
status census_create(const model *m, census **out, error *err);
void census_destroy(census *c); /* Accepts NULL. */

/* Release `out` with motion_free, after a failure too. */
status motion_measure(census *c, solver *s, motion_left *out, error *err);
void motion_free(motion_left *left);

/* What is left, over the peak speed of a place in this cell. */
static inline double motion_share(const motion_left *left, local_index cell, double peak_speed) {
  return left->speeds[cell] > 0 ? left->speeds[cell] / peak_speed : 0;
}

/* At a free surface a wave doubles, and its crest is above a cell's mean. So a higher peak may come with a share that
 * is well under 1. */
static inline bool motion_has_died_down(double share) { return share <= 0.25; }
