/* Cells that are drawn by lot from a mesh too large to make. Each stands for many like it. */
#pragma once

#include <stdint.h>

typedef struct sampled_cell {
  double corner[4][3];
  double depth;  /* Of its centre, below the ground. */
  double weight; /* How many cells it stands for. */
  int32_t group;
} sampled_cell;

/* Starts zeroed. Release `cells` with free(). */
typedef struct mesh_sample {
  int64_t count, capacity;
  sampled_cell *cells;
  double total; /* Of the weights. */
} mesh_sample;
