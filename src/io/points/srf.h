/* Finite faults in the Standard Rupture Format, 1.0 and 2.0. */
#pragma once

#include "points/fault.h"

enum { SRF_MAX_GIB = 64, SRF_MAX_SAMPLES = 1000000 };

/* Whether a file starts like one. It is left at its start. */
bool srf_is_one(words *file);

/* Checks all of the file, but leaves the samples in it until they are asked for. Borrows `path`. Release `out` with
 * fault_free, after a failure too. */
status srf_read(const char *path, finite_fault *out, warnings *notes, error *err);

/* The shape of one slip rate, with times that count from the point's start. It is linear between the samples, and 0
 * one step before and after them. A slip without samples gets a triangle two steps long. */
status srf_read_rate(finite_fault *fault, const subfault *point, slip_direction direction, time_table **out,
                     error *err);
