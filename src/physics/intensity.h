/* Intensity measures of the horizontal motion at a point. RotD50 and RotD100 are those of Boore (2010): the median and
 * the greatest of the peaks along all horizontal directions, which are taken a degree apart. */
#pragma once

#include <complex.h>
#include <stdint.h>

enum { MAX_PERIODS = 128 };

/* The oscillators of a response spectrum. */
typedef struct oscillators {
  int count;
  double periods[MAX_PERIODS];
  double damping; /* As a share of the critical one. */
} oscillators;

/* A list of measures has these, and then the RotD50 and RotD100 of each oscillator's pseudo-acceleration. A peak is the
 * greatest length of the horizontal vector. The Arias intensity is the sum of both components', and the duration is
 * the time in which that rises from 5% to 95%. */
enum { PGA, PGV, PGD, ARIAS, DURATION, FIRST_SPECTRAL };

static inline int intensity_count(const oscillators *o) { return FIRST_SPECTRAL + 2 * o->count; }

extern const double duration_shares[2];

/* From the integral over time of the acceleration's square. */
double intensity_arias(double integral);

/* An oscillator's state is a complex number, whose real part is its displacement times the square of its angular
 * frequency. A step adds to it these multiples of itself, and of the ground's acceleration at the step's start and
 * end. That is exact if the acceleration is linear in between, as in Nigam and Jennings (1969). */
typedef struct oscillator_step {
  double complex of_state, of_start, of_end;
} oscillator_step;

oscillator_step oscillator_step_of(const oscillators *o, int which, double seconds);

static inline double complex oscillator_advance(const oscillator_step *s, double complex state, double start,
                                                double end) {
  return state + s->of_state * state + s->of_start * start + s->of_end * end;
}

enum { ROTATIONS = 180, RINGING_POINTS = 64 };

/* The cosines and sines of the rotations. */
typedef struct compass {
  double x[ROTATIONS], y[ROTATIONS];
} compass;

compass compass_make(void);

/* Gives RotD50 and RotD100. `path` has the response at `count` times, and room for RINGING_POINTS more: those of the
 * free swing from the last state along x and y. */
void oscillator_peaks(const oscillators *o, int which, const double complex last[2], const compass *c,
                      double (*path)[2], int64_t count, double out[2]);

/* At even times, which are close enough for straight lines between them. */
typedef struct horizontal_motion {
  int64_t count;
  double interval;
  double (*of[3])[2]; /* The displacement, and its two derivatives. */
} horizontal_motion;

/* `path` has room for the motion's count and RINGING_POINTS more. */
void intensity_measure(const horizontal_motion *m, const oscillators *o, const compass *c, double (*path)[2],
                       double *out);
