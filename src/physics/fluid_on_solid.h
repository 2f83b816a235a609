/* A fluid's side on a solid: the face law of kernels/fluid_on_solid.tg. */
#pragma once

#include "solver/equation.h"

/* The impedance with which the material across a face answers a fluid's push. */
double impedance_facing_fluid(const surroundings *s, int face);
