/* Sponge layer: damps every unknown of a cell by exp(-rate * step), more and more towards the absorbing faces. */
#pragma once

#include "mesh/box.h"
#include "physics/material.h"

/* Its data is a rate for each cell, in 1/s, as from sponge_rates. */
extern const term sponge_term;

typedef struct sponge {
  double thickness, fluid_thickness; /* In solids and in fluids. */
  double strength;                   /* A P wave that goes straight through once is left with exp(-strength). */
  bool sides[BOX_SIDES];
} sponge;

/* The side that a face of any mesh belongs to: the one that its outward normal is nearest to. */
box_side sponge_side_of(const mesh *m, local_index side);

/* The rate that a material would have right at the faces. It falls with the square of the way from there. */
double sponge_top_rate(const sponge *layer, const material *m);

/* Collective. Sets the rate of each of this rank's cells, with the same bits on any ranks. */
status sponge_rates(const problem *p, const sponge *layer, double *rates, error *err);
