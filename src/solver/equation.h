/* What the solver knows of an equation. Its kernels are the module of the same name in kernels/waves.tg. */
#pragma once

#include "mesh/geometry.h"
#include "solver/problem.h"

enum { NO_UNKNOWN = -1, MAX_COEFFICIENT_ARRAYS = 12, MAX_CELL_COEFFICIENTS = 160 };

/* All that a cell's coefficients follow from. */
typedef struct surroundings {
  cell_geometry geometry;
  const material *own;
  const material *across[CELL_FACES]; /* NULL at a free surface, and `own` at an absorbing one. */
} surroundings;

surroundings surroundings_of(const problem *p, local_index cell);

/* An argument of the kernels, and where it lies in an equation's struct of coefficients, which has only doubles. */
typedef struct coefficient_array {
  const char *name;
  size_t offset;
} coefficient_array;

#define COEFFICIENT(type, name)                                                                                        \
  { #name, offsetof(type, name) }

struct equation {
  const char *name;
  const char *medium; /* Such as "solid". Energies are summed over each. */
  bool (*suits)(const material *m);
  bool takes_neighbours; /* The cells of its medium that touch one of its materials have it too. */

  /* The one that each component is, or NO_UNKNOWN if that is always 0. Every unknown must be some component, since
   * checkpoints store those. Other state belongs in a term. */
  int unknown_of[COMPONENTS];
  const char *slots; /* The pool through which its faces trade, unless a face law says otherwise. */

  /* The solver fills the step, the gradients, the normals and `opens`. These are the others, up to a NULL name. */
  coefficient_array coefficients[MAX_COEFFICIENT_ARRAYS + 1];
  void (*fill)(const surroundings *s, void *coefficients); /* They come zeroed. */

  double (*fastest_speed)(const material *m);
  /* NULL, or the longest stable step of a cell whatever its neighbours. Without it the safe cfl is taken. */
  double (*stable_step)(int order, const cell_geometry *g, const material *m);
  float cost; /* Of an update, in the units of steps.h. */
};
