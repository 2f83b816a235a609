/* The readers of elevation files in text. */
#pragma once

#include "earth/grid.h"
#include "earth/lattice.h"

enum { HEIGHTS_MAX_MIB = 256 };

typedef struct heights {
  grid nodes;
  lattice bent;       /* If it has points, it places the nodes, and the grid's axes only count them. */
  double unit;        /* Of x and y: see frame.h. */
  double height_unit; /* In m, and negative for depths. */
} heights;

/* Release `out` after a failure too. */
status heights_read_esri(const char *path, heights *out, error *err);
status heights_read_xyz(const char *path, heights *out, error *err);

/* NaN for the numbers that commonly stand for no data, in a file that declares none. */
double heights_mark_no_data(double value);

void heights_free(heights *h); /* Accepts a zeroed one. */
