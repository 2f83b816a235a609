/* Checkpoints and models of format version 1 hold no mesh, and their state and rows fit only the mesh, the steps and
 * the sources that their config had then. These are the parameters that make those again. tests/results/version1 pins
 * them.
 */
#include "model/model.h"

#include "solver/material.h"

void model_migrate(model *m) {
  static const double sizes_per_wavelength[MAX_ORDER + 1] = {[MIN_ORDER] = 20, 6, 3, 2, 1.5, 1.2};
  problem *p = &m->problem;
  m->defaults = (model_defaults){.version = 1, .kuhn_sizes_per_wavelength = sizes_per_wavelength[p->order]};
  if (p->cfl == 0) p->cfl = problem_safe_cfl(p->order);
}

double model_migrated_frequency(const model *m, local_index cell) {
  double sum = 0;
  for (int i = 1; i < 4; i++)
    for (int j = 0; j < i; j++) sum += mesh_squared_edge(&m->mesh, cell, i, j);
  const double size = sqrt(sum / 10);
  return material_slowest_speed(&m->materials.of_cell[cell]) / (size * m->defaults.kuhn_sizes_per_wavelength);
}
