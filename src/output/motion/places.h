/* The motion that is left, against the peaks at the receivers and on the sides of the maps. */
#pragma once

#include "motion/motion.h"

/* Its motion_share, for a point of a side with these PEAKS. In a fluid it goes by the pressure. */
double places_share_on_side(const model *m, const motion_left *left, local_index side, const double *peaks);

typedef struct places_verdict {
  double greatest_share;
  double strength; /* Of the strongest peak. */
  int64_t moving_receivers;
  char first_moving[MAX_STATION_NAME + 1]; /* In the order of the input. */
} places_verdict;

/* Both are collective, and give the same on all ranks. */
places_verdict places_judge_receivers(const model *m, const solver *s, const motion_left *left);
status places_add_maps(const model *m, solver *s, const motion_left *left, places_verdict *out, error *err);
