/* The anisotropic solids of the tests, and materials with a Q. */
#pragma once

#include "../solver/medium.h"
#include "physics/anisotropy.h"
#include "physics/attenuation.h"

typedef struct crystal {
  double stiffness[STIFFNESS_SIZE];
} crystal;

/* Each returns a material that borrows `storage`. */
material tilted_shale(crystal *storage);
material random_crystal(unsigned short state[3], crystal *storage); /* No constant is 0, and no two are equal. */
material as_21_numbers(material isotropic, crystal *storage);

/* The unrelaxed material whose speeds at the reference frequency are those of `m`. An anisotropic one borrows
 * `storage`, which is otherwise unused. */
material with_q(const attenuation *a, material m, double qp, double qs, crystal *storage);

/* The stress of a displacement gradient in any material. */
void general_hooke(const material *m, double gradient[3][3], double stress[VX]);
