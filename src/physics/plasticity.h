/* Drucker and Prager's plasticity: the term of kernels/plasticity.tg. It acts at the end of every step. */
#pragma once

#include "physics/components.h"
#include "solver/solver.h"

/* The term's data is one of these for each cell. */
typedef struct plastic_rock {
  double rate;                /* 1 over the relaxation time. It is 0 if the cell never yields, as in a fluid. */
  double cohesion, friction;  /* The second is the tangent of the angle of friction. */
  double prestress[STRESSES]; /* Tension is positive. */
} plastic_rock;

extern const term plasticity_term;

bool plastic_rock_yields_at_rest(const plastic_rock *rock);

/* Collective, at a sync tick. The plastic strain at the centre of each cell, as a tensor's components. */
status plasticity_read_strain(solver *s, double (*strain)[STRESSES], error *err);
