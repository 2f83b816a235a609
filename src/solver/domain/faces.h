/* The element sets of a problem's groups of faces. See solver/face_group.h. */
#pragma once

#include "solver/domain/store.h"
#include "solver/face_group.h"

/* A side of one of this rank's own cells. Each has a record of its face's state, so that any ranks can load it. */
typedef struct own_side {
  local_index side;
  int32_t element;
} own_side;

typedef struct face_set {
  const face_group *group;
  element_set *set;
  int sides;           /* Of each face. */
  int32_t *element_of; /* By face, as is the next. */
  int32_t *first_slot; /* Of those of its first side, which the second's follow; plus 1. slots.h sets it. */
  int32_t first_part;  /* Its first record in the pool `parts`. Likewise. */

  int64_t own_count;
  own_side *own; /* Rising. */
  int state_count;
  const array *state[MAX_SET_ARRAYS]; /* Those that its kernel changes. */
  active_term owner;                  /* Stands for a term as the owner of its part of the state. */
} face_set;

/* Where a side of an own cell is among the faces. `set` is 0 if it is not, and otherwise counts from 1. */
typedef struct face_place {
  int32_t face;
  uint8_t set, which_side;
} face_place;

typedef struct numbered_probe {
  const face_group *group;
  int64_t probe;
} numbered_probe;

typedef struct face_sets {
  element_sets sets; /* Each has only KERNEL_UPDATE, and only an interior. */
  face_set of[MAX_FACE_GROUPS];
  face_place *place; /* By side, or NULL without groups. */

  /* probes.h fills these. They are numbered by cluster, so that those due at a tick come first. */
  int64_t first_probe[LTS_MAX_CLUSTERS + 1];
  numbered_probe *probes;
} face_sets;

struct domain;

/* Fails with BAD_INPUT if the build lacks the kernels, or for an adjoint run. */
status faces_find_kernels(const problem *p, const backend *b, bool adjoint, element_sets *out, error *err);

/* Before the slots are numbered, and after. Free it after a failure too. */
status faces_create(struct domain *d, error *err);
status faces_fill(struct domain *d, error *err);
void faces_free(face_sets *f); /* Accepts a zeroed value. */

bool faces_carry(const face_sets *f, const array *a); /* Whether it is part of their state. */
state_part faces_state_part(face_set *s);
