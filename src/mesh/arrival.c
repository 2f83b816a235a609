#include "mesh/arrival.h"

#include "base/numbers.h"

#include <math.h>

/* Speeds are put on a ladder down from the highest. Its last rung takes all that is slower. */
static const double RUNGS_PER_OCTAVE = 6;

envelope envelope_of(const comm *ranks, const mesh *m, const double *speed) {
  enum { SPEED, HIGH, MINUS_LOW, FACTS };
  double fastest = 0, rungs[MAX_ENVELOPE_LEVELS][FACTS];
  for (local_index cell = 0; cell < m->cell_count; cell++) fastest = fmax(fastest, speed[cell]);
  fastest = comm_reduce_real(ranks, COMM_MAX, fastest);
  for (int n = 0; n < MAX_ENVELOPE_LEVELS * FACTS; n++) rungs[n / FACTS][n % FACTS] = -INFINITY;
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    const double down = fmin(RUNGS_PER_OCTAVE * log2(fastest / speed[cell]), MAX_ENVELOPE_LEVELS - 1);
    double *rung = rungs[(int)down];
    const bounds around = mesh_cell_bounds(m, cell);
    rung[SPEED] = fmax(rung[SPEED], speed[cell]);
    rung[HIGH] = fmax(rung[HIGH], around.high[2]);
    rung[MINUS_LOW] = fmax(rung[MINUS_LOW], -around.low[2]);
  }
  comm_reduce_reals(ranks, COMM_MAX, (double *)rungs, MAX_ENVELOPE_LEVELS * FACTS);

  envelope e = {0};
  double low = INFINITY, high = -INFINITY;
  for (int n = 0; n < MAX_ENVELOPE_LEVELS; n++) {
    if (-rungs[n][MINUS_LOW] >= low && rungs[n][HIGH] <= high) continue;
    low = fmin(low, -rungs[n][MINUS_LOW]);
    high = fmax(high, rungs[n][HIGH]);
    e.level[e.count++] = (envelope_level){rungs[n][SPEED], low, high};
  }
  return e;
}

/* How much of the way between two heights lies in a level. */
static double way_in(const envelope_level *l, double from, double to) {
  return fabs(clamp_real(from, l->low, l->high) - clamp_real(to, l->low, l->high));
}

/* Of the paths that reach one level and no faster one. With the heights h that such a path crosses in each layer, it
 * takes at least p r + the sum of h sqrt(1 / v^2 - p^2), for any slowness p that all its layers have. */
static double arrival_through(const envelope *e, int fastest, const bounds *origin, double distance, double z) {
  const envelope_level *own = &e->level[fastest];
  const double turn = clamp_real(z, own->low, own->high);
  const double from = clamp_real(turn, origin->low[2], origin->high[2]);
  double within[MAX_ENVELOPE_LEVELS];
  for (int n = fastest; n < e->count; n++) within[n] = way_in(&e->level[n], from, turn) + way_in(&e->level[n], turn, z);
  double best = 0;
  /* The slowness of a straight ray through that level alone, and through all. */
  const double heights[] = {within[fastest], within[e->count - 1]};
  for (int i = 0; i < COUNT_OF(heights); i++) {
    const double p = distance > 0 ? distance / hypot(distance, heights[i]) / own->speed : 0;
    double time = p * distance;
    for (int n = fastest; n < e->count; n++) {
      const double speed = e->level[n].speed;
      time += (within[n] - (n > fastest ? within[n - 1] : 0)) * sqrt(fmax(0, 1 / (speed * speed) - p * p));
    }
    best = fmax(best, time);
  }
  return best;
}

double envelope_first_arrival(const envelope *e, const bounds *origin, const double position[3]) {
  const double distance = hypot(position[0] - clamp_real(position[0], origin->low[0], origin->high[0]),
                                position[1] - clamp_real(position[1], origin->low[1], origin->high[1]));
  double first = INFINITY;
  for (int n = 0; n < e->count; n++) first = fmin(first, arrival_through(e, n, origin, distance, position[2]));
  return first;
}
