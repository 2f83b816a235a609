#include "crystals.h"

#include "physics/attenuation.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

material tilted_shale(crystal *storage) {
  const thomsen shale = {.vp = 3400, .vs = 1900, .epsilon = 0.25, .delta = 0.1, .gamma = 0.3, .dip = 35, .azimuth = 70};
  cr_assert(anisotropy_from_thomsen(2400, &shale, storage->stiffness));
  return anisotropy_material(2400, storage->stiffness);
}

material as_21_numbers(material isotropic, crystal *storage) {
  for (int column = 0; column < VX; column++) {
    double gradient[3][3] = {{0}};
    gradient[STRESS_AXES[column][0]][STRESS_AXES[column][1]] = 1;
    hooke(isotropic, gradient, &storage->stiffness[(ptrdiff_t)column * VX]);
  }
  return anisotropy_material(isotropic.rho, storage->stiffness);
}

material random_crystal(unsigned short state[3], crystal *storage) {
  as_21_numbers(ROCK, storage);
  for (int i = 0; i < VX; i++) {
    for (int j = 0; j <= i; j++)
      storage->stiffness[j * VX + i] = storage->stiffness[i * VX + j] += 0.35 * ROCK.mu * (erand48(state) - 0.5);
  }
  cr_assert(anisotropy_is_positive_definite(storage->stiffness));
  return anisotropy_material(ROCK.rho, storage->stiffness);
}

material with_q(const attenuation *a, material m, double qp, double qs, crystal *storage) {
  m.qp = qp;
  m.qs = qs;
  attenuation_unrelax(a, &m);
  if (m.stiffness == NULL) return m;
  for (int i = 0; i < STIFFNESS_SIZE; i++) storage->stiffness[i] = m.stiffness[i] * attenuation_stiffening(a, qp);
  m.stiffness = storage->stiffness;
  return m;
}

void general_hooke(const material *m, double gradient[3][3], double stress[VX]) {
  hooke(*m, gradient, stress);
  for (int k = 0; k < VX && m->stiffness != NULL; k++) {
    stress[k] = 0;
    for (int i = 0; i < 9; i++)
      stress[k] += m->stiffness[k * VX + (int)STRESS_OF[i / 3][i % 3]] * gradient[i / 3][i % 3];
  }
}
