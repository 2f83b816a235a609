/* How each side of a face trades with its neighbour: through which slots, and by a map or a list. */
#pragma once

#include "lts/schedule.h"
#include "solver/face_law.h"

enum { NO_FACE_LAW = -1 };

typedef struct face_route {
  const char *slots; /* The pool, or NULL on the boundary. */
  int law;           /* A position in the list of face laws, whose lists it is then on, or NO_FACE_LAW. */
  lts_role role;
} face_route;

/* For a side of a cell that has this equation. */
face_route route_of(const problem *p, const lts_clusters *c, const equation *own, local_index side);

/* Otherwise it has one slot, which the map `neighbour` names. Without a law, its list is `finer`. */
static inline bool route_is_listed(face_route r) {
  return r.slots != NULL && (r.law != NO_FACE_LAW || r.role == LTS_COARSER);
}

/* A slot and a part of the step, and under a law a record of coefficients. */
static inline int route_entry_size(face_route r) { return r.law != NO_FACE_LAW ? 3 : 2; }
