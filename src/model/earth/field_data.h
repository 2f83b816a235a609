/* What a field is made from: a constant, a table over depth, or a grid on a map. Values are linear between nodes, and
 * go on beyond the last as they are there. */
#pragma once

#include "grids/bent_grid.h"
#include "grids/frame.h"
#include "grids/grid.h"
#include "mesh/field.h"

/* What is computed has places, but its nodes hold no values. */
typedef enum field_kind { FIELD_CONSTANT, FIELD_TABLE, FIELD_GRID, FIELD_COMPUTED } field_kind;

typedef struct field_data {
  field_kind kind;
  grid nodes; /* Its third axis runs down, in m. A constant has one node, and a table one line of them. */

  /* The third axis starts at the height `datum`. If `below_ground`, that is 0, and a position's z counts from the
   * ground: see field_data_position. */
  double datum;
  bool below_ground;

  /* Of a grid. */
  frame frame;
  bent_grid bent; /* If it has points, it places the nodes on the map, and the first two axes only count them. */
} field_data;

/* Release `out` after a failure too. */
status field_data_constant(int size, const double *values, field_data *out, error *err);

/* Borrows the data. */
field field_of_data(const field_data *data);

/* The position at which the field has a point that lies `depth` below the ground. */
void field_data_position(const field_data *data, const double point[3], double depth, double position[3]);

/* The two halves of an evaluation, for what works along the axes, as a cell's average does. The first gives the place
 * of a position on them. The second returns false where the nodes have no data of their own, but only the nearest. */
void field_data_locate(const field_data *data, const double position[3], double place[3]);
bool field_data_sample(const field_data *data, const double place[3], double *values);

void field_data_free(field_data *data); /* Accepts zeroed data, and leaves it so. */
