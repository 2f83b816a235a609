/* The eigenvalues of a symmetric 3 x 3 matrix. */
#pragma once

#include <math.h>

static inline void jacobi_rotate(double *a, double *b, double cosine, double sine) {
  const double first = *a;
  *a = cosine * first - sine * *b;
  *b = sine * first + cosine * *b;
}

/* Jacobi's method, which stays accurate where two are alike. The trace must be positive. Leaves the eigenvalues on the
 * diagonal, and the eigenvectors in the rows of `vectors`. */
static inline void diagonalize(double a[3][3], double vectors[3][3]) {
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) vectors[i][j] = i == j;
  }
  const double negligible = 1e-17 * (a[0][0] + a[1][1] + a[2][2]);
  /* It takes the three planes by turns, until none needs a rotation. */
  for (int turn = 0, idle = 0; turn < 60 && idle < 3; turn++) {
    const int p = turn % 3;
    const int q = (p + 1) % 3;
    const int r = (p + 2) % 3;
    idle = fabs(a[p][q]) > negligible ? 0 : idle + 1;
    if (idle > 0) continue;
    const double cotangent = (a[q][q] - a[p][p]) / (2 * a[p][q]); /* Of twice the angle. */
    const double tangent = copysign(1, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    const double cosine = 1 / sqrt(tangent * tangent + 1);
    const double sine = tangent * cosine;
    a[p][p] -= tangent * a[p][q];
    a[q][q] += tangent * a[p][q];
    a[p][q] = a[q][p] = 0;
    jacobi_rotate(&a[p][r], &a[q][r], cosine, sine);
    a[r][p] = a[p][r];
    a[r][q] = a[q][r];
    for (int i = 0; i < 3; i++) jacobi_rotate(&vectors[p][i], &vectors[q][i], cosine, sine);
  }
}
