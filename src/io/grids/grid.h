/* Values at the nodes of a rectilinear grid of up to three dimensions. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

enum { GRID_MAX_VALUES = 1 << 28 };

/* Nodes never fall. A repeated one is a jump, and an axis that is not used has one node. */
typedef struct grid_axis {
  int64_t count;
  double *at;
} grid_axis;

typedef struct grid {
  grid_axis axes[3];
  int components;
  double *values; /* By node, the first axis fastest, and then by component. NaN is no data. */
  bool *filled;   /* Of each node: whether grid_fill gave it its values. NULL if it gave none. */
} grid;

/* The nodes of each axis start as 0, 1, 2, ... and the values as NaN. `path` is for the refusal of too many. */
status grid_create(const char *path, const int64_t counts[3], int components, grid *out, error *err);
void grid_free(grid *g); /* Accepts a zeroed grid, and leaves one. */

static inline int64_t grid_node_count(const grid *g) { return g->axes[0].count * g->axes[1].count * g->axes[2].count; }

/* The numbers that commonly stand for no data, in a file that declares none. */
static inline bool grid_means_no_data(double value) {
  return value == -9999 || value == -99999 || value == -32768 || value == -32767;
}

/* The position of a node on the three axes. */
void grid_node_place(const grid *g, int64_t node_index, double place[3]);

/* The last node at or before `x`, or the first. */
int64_t axis_node_before(const grid_axis *a, double x);

/* How many nodes, from the first, reach beyond `x`: at least two if the axis has them. */
int64_t axis_nodes_to(const grid_axis *a, double x);

/* Where `x` lies, counted in nodes, and held within the axis. */
double axis_index(const grid_axis *a, double x);

/* Whether `x` is on the axis, or at most half a step beyond an end. */
bool axis_covers(const grid_axis *a, double x);

/* Linear along each axis, and constant beyond its ends. Returns whether any node that it used has data of its own. */
bool grid_sample(const grid *g, const double place[3], double *out);

/* Gives each node that lacks a component the values of the nearest whole one: along the third axis if there is one
 * on that line. Refuses a grid without data. */
status grid_fill(const char *path, grid *g, error *err);
