#include "physics/impedances.h"

#include "base/vector.h"
#include "physics/anisotropy.h"

impedances impedances_of(const surroundings *s, int face) {
  impedances z = {0};
  material_impedance(s->own, s->geometry.normal[face], z.own);
  if (s->across[face] != NULL) material_impedance(s->across[face], s->geometry.normal[face], z.other);
  double sum[3][3];
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) sum[i][j] = z.own[i][j] + z.other[i][j];
  }
  /* The inverse is the cofactors over the determinant. */
  for (int i = 0; i < 3; i++) vector_cross(sum[(i + 1) % 3], sum[(i + 2) % 3], z.admittance[i]);
  const double determinant = vector_dot(sum[0], z.admittance[0]);
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) z.admittance[i][j] /= determinant;
  }
  return z;
}
