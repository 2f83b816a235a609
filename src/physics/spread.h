/* Spreads a point source over the cells around it, so that it is as accurate on a vertex as inside a cell.
 *
 * By reciprocity a source radiates what it would read of a wave that arrived, and a cell's polynomial is several times
 * less accurate near its edges and vertices than on average. So the source is made to read a weighted least-squares fit
 * of one polynomial to a ball of cells (moving least squares; Lancaster and Salkauskas, Math. Comp. 37, 1981). It then
 * has the moments of a point up to the fit's degree, also where a surface or an interface cuts the ball. */
#pragma once

#include "mesh/locate.h"

#include <stdbool.h>
#include <stdint.h>

/* A cell's share of a source is a weight on each of its evenly spaced *nodes*. */
static inline int spread_node_count(int order) { return order * (order + 1) * (order + 2) / 6; }
void spread_node(int order, int node, double barycentric[4]);

/* A share's *slopes* are the derivatives of its weights by the source's x, y and z. Where they are wanted, they follow
 * the weights, which makes four *shapes*. */
static inline int spread_shape_count(bool has_slopes) { return has_slopes ? 4 : 1; }

/* The slopes[3][node] of a source that is a point. */
void spread_point_slopes(int order, const mesh *cells, mesh_point place, double *slopes);

/* Of the ball, for a source in a cell with this longest edge. */
double spread_radius(int order, double longest_edge);

/* For one thread at a time. */
typedef struct spreader spreader;

spreader *spreader_create(int order, bool has_slopes); /* NULL if memory runs out. */

typedef struct spread_ball {
  double center[3], radius;
  int64_t count;
  const double (*corners)[4][3]; /* Of the cells that may take a share. The first holds the centre. */
} spread_ball;

/* Fills weights[cell][shape][node], with zeros for a cell outside the ball. *fill is the part of the ball that the
 * cells take up, or 0 if they cannot hold a fit; the source then stays a point. Returns false if memory runs out. */
bool spreader_spread(spreader *s, const spread_ball *ball, double *weights, double *fill);

void spreader_destroy(spreader *s); /* Accepts NULL. */
