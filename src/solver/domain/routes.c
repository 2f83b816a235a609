#include "solver/domain/routes.h"

#include "solver/domain/border.h"

static lts_role role_of(const mesh *m, const lts_clusters *c, local_index side, local_index other_side) {
  const int own = c->of_cell[side / CELL_FACES];
  const int other = c->of_cell[other_side / CELL_FACES];
  if (own != other) return own < other ? LTS_FINER : LTS_COARSER;
  return border_side_id(m, side) < border_side_id(m, other_side) ? LTS_FIRST : LTS_SECOND;
}

face_route route_of(const problem *p, const lts_clusters *c, const equation *own, local_index side) {
  const local_index other_side = mesh_neighbour_side(p->mesh, side);
  if (other_side == NO_SIDE) return (face_route){.law = NO_FACE_LAW};
  const lts_role role = role_of(p->mesh, c, side, other_side);
  const material *here = problem_material(p, side / CELL_FACES);
  const material *there = problem_material(p, other_side / CELL_FACES);
  for (int law = 0; p->physics->face_laws[law] != NULL; law++) {
    if (p->physics->face_laws[law]->applies(here, there))
      return (face_route){p->physics->face_laws[law]->slots, law, role};
  }
  return (face_route){own->slots, NO_FACE_LAW, role};
}
