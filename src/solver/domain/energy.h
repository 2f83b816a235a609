/* The cells' energies, which the device works out and sums: see kernels/readings.tg and kernels/totals.tg. */
#pragma once

#include "solver/domain/reader.h"

typedef enum energy_form { ENERGY_KINETIC, ENERGY_STRAIN, ENERGY_FORMS } energy_form;

/* Adds the arrays of the roots, and reserves the readings. */
status energy_create(domain *d, error *err);

/* Finds the roots of each cell's energies, after that many times the loss that the kernels apply. Gives the largest on
 * this rank, which is infinite if any is not finite. */
status energy_measure(reader *r, double loss_power, double largest[ENERGY_FORMS], error *err);

/* Collective. The same, but gives the energies of all ranks, by material_kind. Their bits do not depend on the ranks.
 */
status energy_total(reader *r, double loss_power, double totals[2][ENERGY_FORMS], error *err);

/* After either: the root of each cell's energy of one form. */
status energy_roots(const domain *d, energy_form form, double *roots, error *err);
