/* The strain at a point, from the stress there, which is an order more accurate than a derivative of the motion. With a
 * Q, the strain is the unrelaxed compliance times the sum of the stress and all that the mechanisms have taken from it.
 * Their equation holds point by point, so it is solved again here. */
#pragma once

#include "physics/anisotropy.h"
#include "physics/attenuation.h"

typedef struct strain_gauge {
  double compliance[STIFFNESS_SIZE];
  const attenuation *attenuation;
  int mechanisms; /* 0 without a Q. */
  relaxation_weights weights;
  double memory[MAX_MECHANISMS][STRESSES];
} strain_gauge;

/* At rest. Borrows `a`. */
void strain_gauge_make(const attenuation *a, const material *m, strain_gauge *out);

/* Lets the mechanisms act for a time, which leaves this stress. */
void strain_gauge_relax(strain_gauge *g, double seconds, const double stress[STRESSES]);

/* The tensor's components, in the order of the stresses. In a fluid they are only a change of volume. */
void strain_gauge_read(const strain_gauge *g, const double stress[STRESSES], double strain[STRESSES]);
