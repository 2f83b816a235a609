/* Cuts a triangle or a tetrahedron into equal parts, which share the points of an even lattice. */
#pragma once

enum {
  MAX_DIVISIONS = 8,
  MAX_LATTICE_POINTS = (MAX_DIVISIONS + 1) * (MAX_DIVISIONS + 2) * (MAX_DIVISIONS + 3) / 6,
  MAX_LATTICE_PARTS = MAX_DIVISIONS * MAX_DIVISIONS * MAX_DIVISIONS
};

typedef struct lattice {
  int corners; /* 3 or 4. */
  int point_count, part_count;
  double weights[MAX_LATTICE_POINTS][4]; /* Of the corners, for each point. */
  int parts[MAX_LATTICE_PARTS][4];       /* Their points. Each part has the orientation of the whole. */
} lattice;

/* Each edge is cut into `divisions`. */
void lattice_make(int corners, int divisions, lattice *out);

/* The point with these weights of the corners, or -1. */
int lattice_point(const lattice *l, const double *weights);
