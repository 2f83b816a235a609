#include "points/fault.h"

#include "base/alloc.h"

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

void fault_free(finite_fault *fault) {
  free(fault->points);
  words_close(&fault->file);
  *fault = (finite_fault){0};
}
