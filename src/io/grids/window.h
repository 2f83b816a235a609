/* The part of a file's grid that a model needs. */
#pragma once

#include "grids/frame.h"
#include "grids/grid.h"

enum { MAX_AXIS_NODES = 1 << 22 };

/* Nodes of one axis. On an axis that goes round the globe they may run past either end. */
typedef struct window {
  int64_t first, count;
  int64_t period; /* The nodes in 360 degrees, or 0. */
} window;

/* The node of the file's axis that is the window's node `i`. */
int64_t window_node(const window *w, int64_t i);

typedef struct grid_part {
  frame *frame;
  grid *nodes;
  int components;
  window along[3];
} grid_part;

/* From the rising axes of a file, whose third has no nodes if the grid is a surface. Makes the part's frame, its
 * windows, and its nodes with no values yet. Release the frame and the nodes after a failure too. */
status window_open(const grid_request *r, const grid_system *declared, const grid_axis axes[3], grid_part *part,
                   error *err);
