/* The rule that ties cells to the waves that they resolve. A cell's longest edge predicts its error. `speed` is that of
 * the slowest wave: vs in a solid, vp in a fluid. Orders run from 2 to 7. */
#pragma once

/* The longest edge, in wavelengths, with which a tone is right to 2% after a path of this many wavelengths. A path of 0
 * stands for any of up to about ten. */
double resolution_edge(int order, double path);

/* The same, but a path of only a few wavelengths allows a little more. */
double resolution_edge_over(int order, double path);

/* The highest frequency that cells with this longest edge resolve over a short path. */
static inline double resolution_frequency(double edge, double speed, int order) {
  return resolution_edge(order, 0) * speed / edge;
}
