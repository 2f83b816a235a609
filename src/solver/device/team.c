#include "solver/device/team.h"

#include "base/numbers.h"

#include <math.h>
#include <stdbool.h>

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
  const double speed = t->worked / t->elapsed;
  const bool is_idle = size > 1 && speed < LEAST_BUSY * size;
  const bool is_slower_half = !is_idle && speed < t->speed_of_whole;
  const bool half_may_be_faster = is_idle && (t->speed_of_half == 0 || speed < t->speed_of_half);
  t->waited += t->elapsed;
  t->elapsed = t->worked = t->speed_of_whole = 0;
  if (is_slower_half) {
    t->halvings--;
    t->speed_of_half = speed;
  } else if (half_may_be_faster) {
    t->halvings++;
    t->speed_of_whole = speed;
    t->patience = clamp_real(2 * t->patience, FIRST_PATIENCE, MOST_PATIENCE);
    t->waited = t->speed_of_half = 0;
  } else if (t->waited > t->patience) {
    if (t->halvings == 0 && t->speed_of_half == 0) t->patience /= 2;
    t->halvings = max_int(0, t->halvings - 1);
    t->waited = t->speed_of_half = 0;
  }
}
