/* Cuts a triangle or a tetrahedron into equal parts, which share evenly spaced points. */
#pragma once

#include <stdbool.h>

enum {
  MAX_DIVISIONS = 8,
  MAX_SUBDIVISION_POINTS = (MAX_DIVISIONS + 1) * (MAX_DIVISIONS + 2) * (MAX_DIVISIONS + 3) / 6,
  MAX_SUBDIVISION_PARTS = MAX_DIVISIONS * MAX_DIVISIONS * MAX_DIVISIONS
};

typedef struct subdivision {
  int corners; /* 3 or 4. */
  int point_count, part_count;
  double weights[MAX_SUBDIVISION_POINTS][4]; /* Of the corners, for each point. */
  int parts[MAX_SUBDIVISION_PARTS][4];       /* Their points. Each part has the orientation of the whole. */
} subdivision;

/* Each edge is cut into `divisions`. */
void subdivision_make(int corners, int divisions, subdivision *out);

/* The point with these weights of the corners, or -1. */
int subdivision_point(const subdivision *l, const double *weights);

/* Where corner k goes, if a part is turned inside out by swapping its first two. */
static inline int subdivision_corner(int k, bool is_turned) { return is_turned && k < 2 ? 1 - k : k; }
