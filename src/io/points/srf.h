/* Finite faults in the Standard Rupture Format, 1.0 and 2.0. */
#pragma once

#include "points/fault.h"

#include <stdio.h>

enum { SRF_MAX_GIB = 64, SRF_MAX_SAMPLES = 1000000 };

static const double SRF_CM = 0.01; /* The format's unit of length, in m. */

/* Whether a file starts like one. It is left at its start. */
bool srf_is_one(words *file);

/* Checks all of the file, but leaves the samples in it until they are asked for. Borrows `path`. Release `out` with
 * fault_free, after a failure too. */
status srf_read(const char *path, finite_fault *out, warnings *notes, error *err);

/* The `count` samples of one slip's rate, as the file has them. */
status srf_read_samples(finite_fault *fault, const subfault_slip *slip, double *out, error *err);

/* A subfault to be written, in SI and degrees. It slips along its rake and across it, and does not open. */
typedef struct srf_point {
  double place[2], depth; /* Its longitude and latitude. */
  double strike, dip, rake, area;
  double start, step;    /* Of the rates. */
  double speed, density; /* Of shear waves, and of the rock. 0 if they are not known. */
  double slips[2];
  int32_t counts[2];
  const double *rates[2];
} srf_point;

/* These write version 2.0: the heading, and then each of its points. */
void srf_print_heading(FILE *file, const char *comment, int64_t points);
void srf_print_point(FILE *file, const srf_point *p);
