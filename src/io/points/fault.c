#include "points/fault.h"

#include "base/alloc.h"
#include "points/srf.h"

#include <math.h>
#include <stdlib.h>

status fault_add(finite_fault *fault, const subfault *p, error *err) {
  if (fault->count == FAULT_MAX_POINTS)
    return fail_at(err, BAD_INPUT, fault->path, p->line, "over the limit of %d points", FAULT_MAX_POINTS);
  subfault *points = alloc_grow(fault->points, &fault->capacity, fault->count + 1, sizeof *points);
  if (points == NULL) return fail_memory(err);
  fault->points = points;
  points[fault->count++] = *p;
  return OK;
}

/* Ji and others (2003). Either part may have no length. */
static time_table *table_of_cosines(double rise, double fall) {
  enum { STEPS = 32 };
  double times[2 * STEPS + 1], rates[2 * STEPS + 1];
  int count = 0;
  for (int i = rise > 0 ? -STEPS : 0; i <= (fall > 0 ? STEPS : 0); i++, count++) {
    times[count] = rise + (i < 0 ? rise : fall) * i / STEPS;
    rates[count] = 1 + cos(M_PI * i / STEPS);
  }
  const bool is_even = rise == fall; /* Its spectrum then costs less. */
  return time_table_of_samples(rates, is_even ? NULL : times, count, rise / STEPS, 1 / (rise + fall));
}

status fault_rate(finite_fault *fault, const subfault *p, slip_direction direction, time_function *out,
                  time_table **table, error *err) {
  const double duration = p->rise + p->fall;
  status st = OK;
  switch (fault->shape) {
  case RATE_TRIANGLE:
    *out = (time_function){.kind = TIME_TRIANGLE, .center = p->start + duration / 2, .sigma = duration / 2};
    return OK;
  case RATE_SAMPLED: st = srf_read_rate(fault, p, direction, table, err); break;
  case RATE_BOXCAR: *table = time_table_of_samples((double[]){1, 1}, NULL, 2, duration, 1 / duration); break;
  case RATE_COSINES: *table = table_of_cosines(p->rise, p->fall); break;
  }
  *out = (time_function){.kind = TIME_TABLE, .center = p->start, .table = *table};
  return st == OK && *table == NULL ? fail_memory(err) : st;
}

void fault_free(finite_fault *fault) {
  free(fault->points);
  words_close(&fault->file);
  *fault = (finite_fault){0};
}
