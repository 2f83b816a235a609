/* Exact harmonic plane waves, alone and meeting a flat interface. */
#pragma once

#include "medium.h"

#include <complex.h>

typedef enum wave_kind { WAVE_P, WAVE_SV, WAVE_SH } wave_kind;

/* The real part of amplitude * shape * exp(i frequency (slowness . x - t)). A complex slowness is an evanescent wave.
 * The shape has unit velocity: for P along the slowness, for SH level, and for SV at right angles to both. */
typedef struct plane_wave {
  wave_kind kind;
  double frequency; /* In radians a second. */
  double complex amplitude, slowness[3], shape[COMPONENTS];
} plane_wave;

typedef struct wave_set {
  int count;
  plane_wave waves[3];
} wave_set;

/* Of unit amplitude, with a wave vector in radians a metre. */
plane_wave wave_along(material m, wave_kind kind, const double wave_vector[3]);

double complex wave_phase(const plane_wave *w, const double position[3], double time);
void waves_evaluate(const wave_set *set, const double position[3], double time, double values[COMPONENTS]);

typedef struct moment_in_time {
  wave_set waves;
  double time;
} moment_in_time;

/* For a `field` whose context is a moment_in_time. */
void waves_at_moment(const void *context, local_index cell, const double position[3], double values[COMPONENTS]);

/* A wave of unit amplitude that travels in the x-z plane and meets the plane z = 0. */
typedef struct incidence {
  material media[2]; /* Below and above. A density of 0 above is a free surface. */
  int from;          /* The medium that the wave comes through. */
  wave_kind kind;    /* P or SV. */
  double degrees;    /* From the vertical. */
} incidence;

/* The waves below and above: first P and, in a solid, SV leaving the interface, then the incident one. Their
 * amplitudes make the traction and the normal velocity continuous, and between solids the whole velocity. */
void waves_scatter(const incidence *in, double frequency, wave_set sides[2]);
