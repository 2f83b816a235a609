#include "setup/air.h"

#include "physics/material.h"
#include "setup/points_draft.h"

void model_find_air(model *m) {
  const problem *p = &m->problem;
  double hardest = 0, softest = INFINITY, speed = INFINITY;
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++)
    hardest = fmax(hardest, material_zp(&p->materials[cell]));
  m->air.greatest_impedance = comm_reduce_real(p->ranks, COMM_MAX, hardest);
  const source_list *l = &m->points.draft->sources;
  for (const model_point *source = l->points; source < l->points + l->point_count; source++) {
    const material *stuff = source->is_own ? &p->materials[source->place.cell] : NULL;
    if (stuff == NULL || !material_is_fluid(stuff) || !model_is_air(m, source->place.cell)) continue;
    softest = fmin(softest, material_zp(stuff));
    speed = fmin(speed, material_vp(stuff));
  }
  m->air.source_impedance = comm_reduce_real(p->ranks, COMM_MIN, softest);
  m->air.source_speed = comm_reduce_real(p->ranks, COMM_MIN, speed);
}

bool model_is_air(const model *m, local_index cell) {
  return is_like_air(material_zp(&m->problem.materials[cell]), m->air.greatest_impedance);
}

bool model_feels_sound(const model *m, local_index cell) {
  return is_like_air(m->air.source_impedance, material_zp(&m->problem.materials[cell]));
}
