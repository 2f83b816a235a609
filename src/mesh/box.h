/* Meshes a box: a grid of bricks, each cut into six tetrahedra around its diagonal. */
#pragma once

#include "comm/comm.h"
#include "mesh/mesh.h"

#define BOX_OR_MORE_RANKS "if that size is meant, use more machines, and plan for them with --check --ranks or --gpus"

typedef enum box_side { BOX_WEST, BOX_EAST, BOX_SOUTH, BOX_NORTH, BOX_BOTTOM, BOX_TOP, BOX_SIDES } box_side;

/* Each tetrahedron walks from a corner of the brick to the opposite one, along the axes in this order. */
enum { CELLS_PER_BRICK = 6 };
extern const int BRICK_WALKS[CELLS_PER_BRICK][3];

typedef struct box_grid {
  int bricks[3];             /* Along x, y and z; at least 1, on a periodic axis too. */
  const double *planes[3];   /* bricks + 1 rising coordinates for each axis. */
  const int32_t *groups;     /* One for each layer of bricks, from the bottom up; NULL puts all in group 1. */
  boundary sides[BOX_SIDES]; /* BOUNDARY_PERIODIC must be on both of two opposite sides. */
} box_grid;

/* The caller may move the vertices afterwards, as long as no cell turns over and periodic sides still match. */
status mesh_box(const box_grid *grid, mesh *out, error *err);

/* Not collective. This rank's even share of its rows (build.h). Free `out` after a failure too. */
status box_rows(const comm *ranks, const box_grid *grid, mesh *out, error *err);

/* A cube from 0 to `length` of `bricks` even bricks a side, with one kind of boundary all round. */
status mesh_cube(int bricks, double length, boundary sides, mesh *out, error *err);

/* Refuses a side that is locked, or periodic alone. */
status box_check_sides(const boundary sides[BOX_SIDES], error *err);

/* Refuses a grid too large for these ranks, before anything is allocated for it. */
status box_check_size(const comm *ranks, double x_bricks, double y_bricks, double z_bricks, error *err);

/* Writes bricks + 1 evenly spaced coordinates, the first and last exactly as given. */
void box_even_planes(double from, double to, int bricks, double *planes);
