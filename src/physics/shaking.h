/* Intensity measures at the points of peak_motion.h: the two terms of kernels/intensities.tg. */
#pragma once

#include "physics/intensity.h"
#include "physics/peak_motion.h"

/* The data of both. */
typedef struct shaken_sides {
  peak_sides sides; /* Of solids. The peaks' term must have them too. */
  oscillators oscillators;
  double frequency; /* The highest that the measures must follow. It is the same on all ranks. */
} shaken_sides;

extern const term shaking_term, oscillators_term;

/* The numbers that a checkpoint has for each side. */
int shaking_state_size(int order, const oscillators *o);

/* Collective, at a sync tick. Fills [measure][side][point] with all but PGV, which is among the peaks. */
status shaking_read(solver *s, float *measures, error *err);
