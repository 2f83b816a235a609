/* From values at the points of a face's rule to values at those of a subdivision. */
#pragma once

#include "solver/face_group.h"
#include "submesh/subdivision.h"

enum { MAX_SHOWN_POINTS = (MAX_DIVISIONS + 1) * (MAX_DIVISIONS + 2) / 2 };

typedef enum fit_kind {
  FIT_POLYNOMIAL, /* The projection on the cells' polynomials. It is all that the waves feel of a slip. */
  FIT_BILINEAR    /* Between the four points around a place, and within the face's values. Beside a NAN, the nearest. */
} fit_kind;

typedef struct fit_stencil {
  int points[4];
  double weights[4];
} fit_stencil;

typedef struct face_fit {
  int known, shown;
  double projection[MAX_SHOWN_POINTS][MAX_FACE_POINTS];
  fit_stencil stencils[MAX_SHOWN_POINTS];
} face_fit;

void face_fit_make(int order, const face_rule *rule, const subdivision *shown, face_fit *out);

void face_fit_apply(const face_fit *fit, fit_kind kind, const double *known, float *shown);
