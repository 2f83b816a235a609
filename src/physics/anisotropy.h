/* Hooke's law for any material. A stiffness is 6 x 6, row by row, in the order of the stresses (xx yy zz xy yz xz,
 * which is not Voigt's), and takes engineering strains. */
#pragma once

#include "physics/material.h"

enum { STIFFNESS_SIZE = STRESSES * STRESSES };

/* The stress of each of Voigt's indices from 0: xx yy zz yz xz xy. */
extern const int stress_of_voigt[STRESSES];

/* Transverse isotropy. `vp` and `vs` are along the axis of symmetry. The bedding, which is normal to that axis, dips by
 * `dip` towards `azimuth`, clockwise from north. Both are in degrees. */
typedef struct thomsen {
  double vp, vs, epsilon, delta, gamma, dip, azimuth;
} thomsen;

/* False if no stiffness has these parameters: vs is not below vp, or delta is below (vs^2 / vp^2 - 1) / 2. */
bool anisotropy_from_thomsen(double rho, const thomsen *t, double stiffness[STIFFNESS_SIZE]);

bool anisotropy_is_positive_definite(const double stiffness[STIFFNESS_SIZE]);

/* Borrows a positive definite stiffness, and sets lambda and mu as material.h says. It searches all directions, which
 * takes about half a millisecond: call it once for many cells. */
material anisotropy_material(double rho, const double stiffness[STIFFNESS_SIZE]);

/* The rest take isotropic solids and fluids too. */

void material_stiffness(const material *m, double stiffness[STIFFNESS_SIZE]);

/* The inverse of the stiffness; of a fluid's, the pseudo-inverse. Strain energy is half of stress' compliance stress.
 */
void material_compliance(const material *m, double compliance[STIFFNESS_SIZE]);

/* The strain of a stress, as a tensor's components: its shears are half the engineering ones. */
void compliance_apply(const double compliance[STIFFNESS_SIZE], const double stress[STRESSES], double strain[STRESSES]);

/* The three plane waves along a unit vector, from the fastest to the slowest. Polarizations are orthonormal. */
typedef struct plane_waves {
  double speed[3], polarization[3][3];
} plane_waves;

plane_waves material_waves(const material *m, const double direction[3]);

/* sqrt(rho Christoffel(normal)), which is symmetric, and the same to the bit for the opposite normal. */
void material_impedance(const material *m, const double normal[3], double impedance[3][3]);
