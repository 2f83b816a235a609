/* Measures and bounding boxes of cells and sides. Measures are computed from differences of vertices, so map
 * coordinates lose no accuracy. */
#pragma once

#include "comm/comm.h"
#include "mesh/mesh.h"

typedef struct cell_geometry {
  double gradient[4][3];      /* Of each barycentric coordinate. */
  double normal[4][3];        /* Outward, of unit length. */
  double area_over_volume[4]; /* Of each face. */
  double volume, inradius;
} cell_geometry;

cell_geometry mesh_cell_geometry(const mesh *m, local_index cell);

void mesh_cell_position(const mesh *m, local_index cell, const double barycentric[4], double position[3]);
void mesh_cell_center(const mesh *m, local_index cell, double position[3]);
void mesh_side_center(const mesh *m, local_index side, double position[3]);

/* Of the edge between the cell's vertices i and j. */
double mesh_squared_edge(const mesh *m, local_index cell, int i, int j);

double mesh_longest_edge(const mesh *m, local_index cell);

/* Positive if det(v1 - v0, v2 - v0, v3 - v0) is. */
double mesh_cell_signed_volume(const mesh *m, local_index cell);

/* A box along the axes. */
typedef struct bounds {
  double low[3], high[3];
} bounds;

bounds bounds_empty(void);
void bounds_add(bounds *b, const double point[3]);
double bounds_longest_side(const bounds *b);
int bounds_longest_axis(const bounds *b);                       /* The first of equals. */
double bounds_distance(const bounds *b, const double point[3]); /* 0 inside, and infinite if they are empty. */
double bounds_rounding(const bounds *b); /* A few units in the last place of its largest coordinate. */

/* Collective. Widens them to hold those of every rank. */
void bounds_join_ranks(const comm *ranks, bounds *b);

bounds bounds_shared(const bounds *a, const bounds *b);

/* What only touches the region does not reach into it, unless it or the region is flat there. */
bool bounds_reach_into(const bounds *b, const bounds *region);

bounds mesh_cell_bounds(const mesh *m, local_index cell);
bounds mesh_side_bounds(const mesh *m, local_index side);
bounds mesh_bounds(const mesh *m); /* Of the cells: a vertex that none uses does not count. */

/* How far a vertex of this side may lie from its periodic copy's: a millionth of the side's length, and rounding. */
double mesh_side_tolerance(const mesh *m, local_index side);

/* For messages: printf("at " POINT_FORMAT, POINT_VALUES(p)). */
#define POINT_FORMAT "(%.10g, %.10g, %.10g)"
#define POINT_VALUES(p) (p)[0], (p)[1], (p)[2]
