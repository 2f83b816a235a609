/* The largest of many errors. fmax would pass over a NaN, and so would the check on its result. */
#pragma once

#include <math.h>

static inline double worse_of(double worst, double gap) { return isnan(gap) ? INFINITY : fmax(worst, gap); }
