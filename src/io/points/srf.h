/* Finite faults in the Standard Rupture Format, 1.0 and 2.0. All is in SI here, and angles are in degrees. */
#pragma once

#include "points/mechanism.h"
#include "text/warnings.h"
#include "text/words.h"

enum { SRF_MAX_GIB = 64, SRF_MAX_POINTS = 5000000, SRF_MAX_SAMPLES = 1000000 };

typedef struct srf_slip {
  double slip; /* The file's SLIP, or for motion that comes back to rest where it began, the distance that it covers. */
  double scale;  /* Turns the file's samples into a rate that `slip` multiplies. 0 if they say nothing. */
  int32_t count; /* Of samples. */
  bool comes_back;
  words_mark first; /* Of the samples. */
} srf_slip;

typedef struct srf_point {
  double longitude, latitude, depth, strike, dip, rake, area, start, step;
  double mu; /* 0 if the file does not give it. */
  srf_slip slips[SLIP_DIRECTIONS];
  int64_t line;
} srf_point;

/* The samples stay in the file until they are asked for. */
typedef struct srf {
  int64_t count, capacity;
  srf_point *points;
  double potency, sampled_potency; /* The sums of area times slip, by SLIP and by the samples as they stand. */
  const char *path;
  words file;
} srf;

/* Whether a file starts like one. It is left at its start. */
bool srf_is_one(words *file);

/* Checks all of the file. Borrows `path`. Release `out` with srf_free, after a failure too. */
status srf_read(const char *path, srf *out, warnings *notes, error *err);

/* The shape of one slip rate, with times that count from the point's start. It is linear between the samples, and 0
 * one step before and after them. A slip without samples gets a triangle two steps long. */
status srf_read_rate(srf *fault, const srf_point *point, slip_direction direction, time_table **out, error *err);

void srf_free(srf *fault); /* Accepts a zeroed value. */
