/* Finite faults in the Standard Rupture Format, 1.0 and 2.0. */
#pragma once

#include "points/fault.h"

enum { SRF_MAX_GIB = 64, SRF_MAX_SAMPLES = 1000000 };

/* Whether a file starts like one. It is left at its start. */
bool srf_is_one(words *file);

/* Checks all of the file, but leaves the samples in it until they are asked for. Borrows `path`. Release `out` with
 * fault_free, after a failure too. */
status srf_read(const char *path, finite_fault *out, warnings *notes, error *err);

/* The `count` samples of one slip's rate, as the file has them. */
status srf_read_samples(finite_fault *fault, const subfault_slip *slip, double *out, error *err);
