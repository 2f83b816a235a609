/* A finite fault, whatever its file's format. All is in SI here, and angles are in degrees. */
#pragma once

#include "points/moment.h"
#include "text/warnings.h"
#include "text/words.h"

enum { FAULT_MAX_POINTS = 5000000, FAULT_TABLE_MAX_MIB = 1024 };

static const double USUAL_RIGIDITY = 3e10;

/* Of the slip rate. The last rises and falls as two half cosines. */
typedef enum rate_shape { RATE_SAMPLED, RATE_TRIANGLE, RATE_BOXCAR, RATE_COSINES } rate_shape;

typedef struct subfault_slip {
  double slip; /* For motion that comes back to rest where it began, the distance that it covers. */

  /* For a sampled rate: */
  double scale;  /* Turns the file's samples into a rate that `slip` multiplies. 0 if they say nothing. */
  int32_t count; /* Of samples. */
  bool comes_back;
  words_mark first; /* Of the samples. */
} subfault_slip;

/* One that slips in several time windows is there once for each. */
typedef struct subfault {
  double longitude, latitude, depth; /* Of its centre. */
  double strike, dip, rake, area, start;
  double step;       /* Between the samples of its rate; or if that has a shape, */
  double rise, fall; /* the lengths of its two parts. */
  double askew;      /* The angle from a time window's slip to the sum of all the windows' slips. */
  double mu;         /* 0 if the file does not give it. */
  subfault_slip slips[SLIP_DIRECTIONS];
  int64_t line;
} subfault;

typedef struct finite_fault {
  int64_t count, capacity;
  subfault *points;
  rate_shape shape;
  bool counts_from_sea;            /* Where the ground is under the sea, its depths count from the sea's surface. */
  double potency, sampled_potency; /* The sums of area times slip, as given and by the samples as they stand. */
  const char *path;
  words file; /* That has the samples. */
} finite_fault;

/* The user's values for subfaults that have no times of their own, or 0. */
typedef struct fault_timing {
  double rupture_speed, rise_time;
} fault_timing;

/* SRCMOD's FSP and the USGS's .param. They borrow `path`. Release `out` with fault_free, after a failure too. */
status fsp_read(const char *path, fault_timing timing, finite_fault *out, warnings *notes, error *err);
status param_read(const char *path, fault_timing timing, finite_fault *out, error *err);

status fault_add(finite_fault *fault, const subfault *p, error *err);

void fault_free(finite_fault *fault); /* Accepts a zeroed value. */
