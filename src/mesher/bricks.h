/* Meshes flat layers with a grid of bricks that all have one width. */
#pragma once

#include "mesher/layered_box.h"

/* Whether the box asks for nothing but flat layers with sizes, and these either lie within a factor of 2, or include a
 * layer so thin that grading would multiply the cells. */
bool bricks_suit(const layered_box *b);

/* Bricks are no wider than the smallest size, and no taller than that of their own layer. */
status bricks_mesh(const layered_box *b, mesh *out, error *err);

/* How many of at most this size fill a length. One that is a multiple but for rounding gets no extra brick. */
double bricks_in(double length, double size);
