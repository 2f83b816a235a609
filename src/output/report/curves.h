/* Makes a record, and its spectrum, small enough to draw. */
#pragma once

#include "base/error.h"

/* Writes at most `most` values, evenly spaced over the record, and returns how many. A longer record is cut into runs,
 * and one in which it turns keeps its least and its greatest value, in their order, so that no peak is lost. */
int64_t curve_thin(const double *record, int64_t samples, int64_t most, double *out);

/* The amplitude spectrum, in the record's unit per Hz, at `count` frequencies that are evenly spaced in logarithm from
 * band[0] to band[1], which is at most the Nyquist frequency. Where they are sparse each is the root mean square of
 * those around it. The last tenth of the record is tapered. */
status curve_spectrum(const double *record, int64_t samples, double interval, const double band[2], int count,
                      double *out, error *err);
