#include "physics/anisotropy.h"

#include "base/eigen.h"
#include "physics/material.h"

#include <string.h>

const int stress_of_voigt[STRESSES] = {SXX, SYY, SZZ, SYZ, SXZ, SXY};

/* 1 for a normal stress, and 0 for a shear stress. */
static double is_normal(int stress) { return stress <= SZZ; }

static void transverse_stiffness(double c11, double c13, double c33, double c44, double c66, const double axis[3],
                                 double stiffness[STIFFNESS_SIZE]) {
  double along[3][3], across[3][3]; /* The projectors on the axis and on the bedding. */
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      along[i][j] = axis[i] * axis[j];
      across[i][j] = (i == j) - along[i][j];
    }
  }

  for (int row = 0; row < STRESSES; row++) {
    for (int column = 0; column <= row; column++) {
      const int i = axes_of_stress[row][0];
      const int j = axes_of_stress[row][1];
      const int k = axes_of_stress[column][0];
      const int l = axes_of_stress[column][1];
      stiffness[row * STRESSES + column] = stiffness[column * STRESSES + row] =
          (c11 - 2 * c66) * across[i][j] * across[k][l] +
          c66 * (across[i][k] * across[j][l] + across[i][l] * across[j][k]) +
          c13 * (across[i][j] * along[k][l] + along[i][j] * across[k][l]) + c33 * along[i][j] * along[k][l] +
          c44 * (across[i][k] * along[j][l] + across[i][l] * along[j][k] + along[i][k] * across[j][l] +
                 along[i][l] * across[j][k]);
    }
  }
}

bool anisotropy_from_thomsen(double rho, const thomsen *t, double stiffness[STIFFNESS_SIZE]) {
  const double c33 = rho * t->vp * t->vp;
  const double c44 = rho * t->vs * t->vs;
  const double square = (c33 - c44) * (c33 - c44 + 2 * t->delta * c33); /* Of c13 + c44. */
  if (!(c33 > c44 && square >= 0)) return false;
  const double dip = t->dip * M_PI / 180;
  const double azimuth = t->azimuth * M_PI / 180;
  const double axis[3] = {sin(dip) * sin(azimuth), sin(dip) * cos(azimuth), cos(dip)};
  transverse_stiffness(c33 * (1 + 2 * t->epsilon), sqrt(square) - c44, c33, c44, c44 * (1 + 2 * t->gamma), axis,
                       stiffness);
  return true;
}

/* Gauss-Jordan in place. False at a pivot that is not positive beyond rounding, as only a positive definite matrix has
 * none. */
static bool invert(double a[STIFFNESS_SIZE]) {
  double largest = 0;
  for (int k = 0; k < STRESSES; k++) largest = fmax(largest, a[k * STRESSES + k]);
  for (int k = 0; k < STRESSES; k++) {
    const double pivot = a[k * STRESSES + k];
    if (!(pivot > 1e-12 * largest)) return false;
    a[k * STRESSES + k] = 1;
    for (int j = 0; j < STRESSES; j++) a[k * STRESSES + j] /= pivot;
    for (int i = 0; i < STRESSES; i++) {
      if (i == k) continue;
      const double factor = a[i * STRESSES + k];
      a[i * STRESSES + k] = 0;
      for (int j = 0; j < STRESSES; j++) a[i * STRESSES + j] -= factor * a[k * STRESSES + j];
    }
  }
  return true;
}

bool anisotropy_is_positive_definite(const double stiffness[STIFFNESS_SIZE]) {
  double copy[STIFFNESS_SIZE];
  memcpy(copy, stiffness, sizeof copy);
  return invert(copy);
}

void material_stiffness(const material *m, double stiffness[STIFFNESS_SIZE]) {
  for (int i = 0; i < STRESSES; i++) {
    for (int j = 0; j < STRESSES; j++) {
      const double isotropic = m->lambda * is_normal(i) * is_normal(j) + (i == j) * m->mu * (1 + is_normal(i));
      stiffness[i * STRESSES + j] = m->stiffness != NULL ? m->stiffness[i * STRESSES + j] : isotropic;
    }
  }
}

void compliance_apply(const double compliance[STIFFNESS_SIZE], const double stress[STRESSES], double strain[STRESSES]) {
  for (int c = 0; c < STRESSES; c++) {
    double engineering = 0;
    for (int d = 0; d < STRESSES; d++) engineering += compliance[c * STRESSES + d] * stress[d];
    strain[c] = c <= SZZ ? engineering : engineering / 2;
  }
}

void material_compliance(const material *m, double compliance[STIFFNESS_SIZE]) {
  if (m->stiffness != NULL) {
    material_stiffness(m, compliance);
    invert(compliance);
    return;
  }
  const double bulk = 1 / (9 * m->lambda + 6 * m->mu);
  const double shear = m->mu > 0 ? 1 / m->mu : 0;
  for (int i = 0; i < STRESSES; i++) {
    for (int j = 0; j < STRESSES; j++)
      compliance[i * STRESSES + j] =
          (bulk - shear / 6) * is_normal(i) * is_normal(j) + (i == j) * shear / (1 + is_normal(i));
  }
}

static void christoffel(const double stiffness[STIFFNESS_SIZE], const double n[3], double out[3][3]) {
  for (int i = 0; i < 3; i++) {
    for (int k = 0; k <= i; k++) {
      double sum = 0;
      for (int j = 0; j < 3; j++) {
        for (int l = 0; l < 3; l++)
          sum += stiffness[stress_of_axes[i][j] * STRESSES + stress_of_axes[k][l]] * (n[j] * n[l]);
      }
      out[i][k] = out[k][i] = sum;
    }
  }
}

plane_waves material_waves(const material *m, const double direction[3]) {
  double stiffness[STIFFNESS_SIZE], a[3][3], vectors[3][3];
  material_stiffness(m, stiffness);
  christoffel(stiffness, direction, a);
  diagonalize(a, vectors);
  plane_waves waves = {0};
  for (int i = 0; i < 3; i++) {
    int rank = 0;
    for (int j = 0; j < 3; j++) rank += a[j][j] > a[i][i] || (a[j][j] == a[i][i] && j < i);
    waves.speed[rank] = rank == 0 || !material_is_fluid(m) ? sqrt(fmax(a[i][i], 0) / m->rho) : 0;
    memcpy(waves.polarization[rank], vectors[i], sizeof vectors[i]);
  }
  return waves;
}

void material_impedance(const material *m, const double normal[3], double impedance[3][3]) {
  if (m->stiffness == NULL) {
    const double zp = material_zp(m);
    const double zs = material_zs(m);
    for (int i = 0; i < 3; i++) {
      for (int j = 0; j < 3; j++) impedance[i][j] = (zp - zs) * (normal[i] * normal[j]) + (i == j) * zs;
    }
    return;
  }
  const plane_waves w = material_waves(m, normal);
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      impedance[i][j] = 0;
      for (int k = 0; k < 3; k++)
        impedance[i][j] += m->rho * w.speed[k] * (w.polarization[k][i] * w.polarization[k][j]);
    }
  }
}

/* A direction by two coordinates on one of three faces of a cube, which has no pole to trap a search. */
typedef struct heading {
  int face;
  double u, v;
} heading;

/* The qP speed if `sign` is 1, and minus the slower qS speed if it is -1. */
static double signed_speed(const material *m, heading h, int sign) {
  const double length = sqrt(1 + h.u * h.u + h.v * h.v);
  double direction[3];
  direction[h.face] = 1 / length;
  direction[(h.face + 1) % 3] = h.u / length;
  direction[(h.face + 2) % 3] = h.v / length;
  return sign * material_waves(m, direction).speed[sign > 0 ? 0 : 2];
}

/* A compass search for the largest signed_speed. */
static double climb(const material *m, heading h, double step, int sign) {
  double best = signed_speed(m, h, sign);
  for (int moves = 0; step > 1e-5 && moves < 100; moves++) {
    const heading from = h;
    bool moved = false;
    for (int way = 0; way < 8; way++) {
      const heading next = {from.face, from.u + step * cos(way * M_PI / 4), from.v + step * sin(way * M_PI / 4)};
      const double value = signed_speed(m, next, sign);
      if (value <= best + 1e-14 * fabs(best)) continue;
      best = value;
      h = next;
      moved = true;
    }
    if (!moved) step /= 4;
  }
  return best;
}

/* Climbs from the best point of a grid on each face. */
static double extreme_speed(const material *m, int sign) {
  enum { GRID = 8 };
  double extreme = -INFINITY;
  for (int face = 0; face < 3; face++) {
    heading start = {face, 0, 0};
    double best = -INFINITY;
    for (int i = 0; i < GRID; i++) {
      for (int j = 0; j < GRID; j++) {
        const heading h = {face, (2 * i + 1.0) / GRID - 1, (2 * j + 1.0) / GRID - 1};
        const double value = signed_speed(m, h, sign);
        if (value > best) start = h;
        best = fmax(best, value);
      }
    }
    extreme = fmax(extreme, climb(m, start, 1.0 / GRID, sign));
  }
  return sign * extreme;
}

material anisotropy_material(double rho, const double stiffness[STIFFNESS_SIZE]) {
  material m = {.rho = rho, .mu = 1, .stiffness = stiffness};
  const double fastest = extreme_speed(&m, 1);
  const double slowest = extreme_speed(&m, -1);
  m.mu = rho * slowest * slowest;
  m.lambda = rho * fastest * fastest - 2 * m.mu;
  return m;
}
