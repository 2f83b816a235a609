/* The cells' energies, which the device works out and sums: see kernels/readings.tg and kernels/totals.tg. */
#pragma once

#include "solver/domain/reader.h"

typedef enum energy_form { ENERGY_KINETIC, ENERGY_STRAIN, ENERGY_FORMS } energy_form;

/* Adds the arrays of the roots, and reserves the readings. */
status energy_create(domain *d, error *err);

/* Finds the roots of each cell's energies, once the split terms have acted that many times as long as in a step. Gives
 * the largest on this rank, which is infinite if any is not finite. */
status energy_measure(reader *r, double split_power, double largest[ENERGY_FORMS], error *err);

/* Collective. The same, but gives the energies of all ranks, for each of physics_media. Their bits do not depend on the
 * ranks. */
status energy_total(reader *r, double split_power, double totals[MAX_EQUATIONS][ENERGY_FORMS], error *err);

/* After either: the root of each cell's energy of one form. */
status energy_roots(const domain *d, energy_form form, double *roots, error *err);
