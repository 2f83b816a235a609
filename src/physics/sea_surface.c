#include "physics/sea_surface.h"

#include "base/alloc.h"
#include "physics/material.h"

static bool is_sea(const problem *p, local_index side) {
  return mesh_boundary(p->mesh, side) == BOUNDARY_SEA_SURFACE && material_is_fluid(&p->materials[side / CELL_FACES]);
}

status sea_surface_create(const problem *p, double gravity, face_group *out, error *err) {
  *out = (face_group){.law = "sea_surface"};
  for (int j = 0; j < p->order; j++) out->parts[j][j] = 1;
  const local_index sides = CELL_FACES * p->mesh->cell_count;
  for (local_index side = 0; side < sides; side++) out->count += is_sea(p, side);
  out->sides = alloc_array(out->count, sizeof *out->sides);
  if (out->sides == NULL) return fail_memory(err);
  TRY(face_group_add(out, "impedance", 1, false, err));
  TRY(face_group_add(out, "weight", 1, true, err));
  int64_t face = 0;
  for (local_index side = 0; side < sides; side++) {
    if (!is_sea(p, side)) continue;
    const material *fluid = &p->materials[side / CELL_FACES];
    out->sides[face][0] = side;
    out->sides[face][1] = NO_SIDE;
    *face_group_values(out, "impedance", face) = material_zp(fluid);
    *face_group_values(out, "weight", face) = fluid->rho * gravity;
    face++;
  }
  return OK;
}
