/* Meshes flat layers with a grid of bricks that all have one width. */
#pragma once

#include "mesher/layered_box.h"

/* Whether the box asks for nothing but flat, unpadded layers with sizes and no levels. The rest is only for such a box.
 */
bool bricks_can_fill(const layered_box *b);

/* Whether the sizes lie within a factor of 2, or a layer is so thin that grading would multiply the cells. */
bool bricks_suit(const layered_box *b);

double bricks_cell_count(const layered_box *b);

/* Refuses bricks that cannot fit in the box's `memory`, if it has one. */
status bricks_check_memory(const layered_box *b, error *err);

/* Gives the bounds of a layer, and how many bricks it has along each axis. */
bounds bricks_of_layer(const layered_box *b, int layer, double counts[3]);

/* Bricks are no wider than the smallest size, and no taller than that of their own layer. As box_rows. */
status bricks_rows(const layered_box *b, mesh *out, error *err);

/* How many of at most this size fill a length. One that is a multiple but for rounding gets no extra brick. */
double bricks_in(double length, double size);
