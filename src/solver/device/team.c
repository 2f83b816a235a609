#include "solver/device/team.h"

#include "base/numbers.h"

#include <math.h>

/* In seconds. A judgement spans several of the scheduler's slices. Each halving doubles the patience, so that the
 * trials cost ever less. */
static const double JUDGED_EVERY = 0.03, FIRST_PATIENCE = 0.25, MOST_PATIENCE = 8;

/* A team that works for less than this share of its time is halved. */
static const double LEAST_BUSY = 0.4;

int team_size(const team *t, int most) { return max_int(1, most >> t->halvings); }

void team_note(team *t, int most, double elapsed, double worked) {
  t->elapsed += elapsed;
  t->worked += worked;
  if (t->elapsed < JUDGED_EVERY) return;
  const int size = team_size(t, most);
  t->waited += t->elapsed;
  if (size > 1 && t->worked < LEAST_BUSY * size * t->elapsed) {
    t->halvings++;
    t->patience = clamp_real(2 * t->patience, FIRST_PATIENCE, MOST_PATIENCE);
    t->waited = 0;
  } else if (t->waited > t->patience) {
    if (t->halvings == 0) t->patience /= 2;
    t->halvings = max_int(0, t->halvings - 1);
    t->waited = 0;
  }
  t->elapsed = t->worked = 0;
}
