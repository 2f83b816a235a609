/* Arithmetic on vectors of three numbers. */
#pragma once

#include <math.h>

static inline double vector_dot(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
static inline double vector_length(const double a[3]) { return sqrt(vector_dot(a, a)); }

static inline void vector_difference(const double a[3], const double b[3], double out[3]) {
  for (int i = 0; i < 3; i++) out[i] = a[i] - b[i];
}

static inline double vector_distance(const double a[3], const double b[3]) {
  double offset[3];
  vector_difference(a, b, offset);
  return vector_length(offset);
}

static inline void vector_cross(const double a[3], const double b[3], double out[3]) {
  for (int i = 0; i < 3; i++) out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* The product of a matrix and a vector. */
static inline void vector_apply(const double matrix[3][3], const double a[3], double out[3]) {
  for (int i = 0; i < 3; i++) out[i] = vector_dot(matrix[i], a);
}

/* Returns the length that it had, which must not be 0. */
static inline double vector_normalize(double a[3]) {
  const double length = vector_length(a);
  for (int i = 0; i < 3; i++) a[i] /= length;
  return length;
}
