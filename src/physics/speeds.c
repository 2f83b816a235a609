#include "physics/speeds.h"

#include "mesh/geometry.h"
#include "physics/material.h"

status speeds_of_cells(const problem *p, solver *s, double *speeds, error *err) {
  TRY(solver_kinetic_roots(s, speeds, err));
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    const double mass = p->materials[cell].rho * fabs(mesh_cell_signed_volume(p->mesh, cell));
    speeds[cell] *= sqrt(2 / mass);
  }
  return OK;
}
