/* The end of a forward run: when `end_time: auto` comes, and what is said if the motion has not died down by the end.
 * All but the first are collective, and need a sync tick. */
#pragma once

#include "motion/motion.h"
#include "run/parts.h"

/* What `end_time: auto` has seen of the motion so far. Checkpoints carry it. */
typedef struct ending_history {
  double strongest;    /* The greatest strength: see motion/motion.h. */
  int64_t quiet_since; /* The tick from which every look has found it weak, or 0. */
  int64_t has_died_down;
} ending_history;

/* The simulated time between the looks that `end_time: auto` takes at the motion. Infinite for any other run. */
double ending_look_interval(const model_clock *c);

/* Adds what it sees to `seen`. */
status ending_look(const model *m, census *waves, solver *s, ending_history *seen, error *err);

/* Makes the last cluster's next step the run's last. */
void ending_set(model *m, solver *s);

/* After the last step. Counts the receivers in `moving`, and warns of the places whose motion has not died down. */
void ending_tell(simulation *s, const ending_history *seen, const motion_left *left, still_moving *moving);
