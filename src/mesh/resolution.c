#include "mesh/resolution.h"

#include <math.h>

/* For sound in BCC cells; S waves do better. The error grows as the path, and as this power of the edge. */
static const struct {
  double longest, after_fifty, power;
} rules[] = {[2] = {0.06, 0.028, 2}, {0.26, 0.135, 3}, {0.52, 0.35, 5},
             {0.78, 0.63, 6},        {1.03, 0.97, 6},  {1.29, 1.29, 6}};

double resolution_edge(int order, double path) {
  if (path == 0) return rules[order].longest;
  return fmin(rules[order].longest, rules[order].after_fifty * pow(50 / path, 1 / rules[order].power));
}

double resolution_edge_over(int order, double path) {
  static const double short_path = 5, most_gain = 1.2;
  if (path >= short_path) return resolution_edge(order, path);
  return rules[order].longest * fmin(most_gain, pow(short_path / path, 1 / rules[order].power));
}
