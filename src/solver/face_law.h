/* How a side of a face trades with its neighbour, where that is not through its own equation's slots. */
#pragma once

#include "solver/equation.h"

enum { MAX_FACE_COEFFICIENTS = 16 };

struct face_law {
  bool (*applies)(const material *own, const material *other); /* To the side that has `own`. */
  const char *slots;                                           /* The pool, which the other side must use too. */

  /* The kernels' family of lists, one for each face. An entry is a slot, a part of the step, and a record of
   * coefficients. */
  const char *list;

  /* The pool of those. A side that has none reads zeros. */
  const char *coefficients;
  bool (*has_coefficients)(const material *own, const material *other);
  void (*fill)(const surroundings *s, int face, double *coefficients);
};
