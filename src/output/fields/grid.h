/* The grid that an output lies on: its selection, with each cell or side cut into parts. Neighbours share no points,
 * since the solution may jump between them. */
#pragma once

#include "fields/lattice.h"
#include "fields/selection.h"
#include "hdf5/h5_rows.h"
#include "text/xdmf.h"

/* Rises when a dataset or attribute goes, or changes its meaning. */
enum { FIELDS_FORMAT_VERSION = 1 };

typedef struct grid {
  const problem *problem;
  selection selection;
  lattice lattice;
} grid;

static inline int64_t grid_points(const grid *g) { return g->selection.total * g->lattice.point_count; }
static inline int64_t grid_parts(const grid *g) { return g->selection.total * g->lattice.part_count; }
static inline h5_items grid_items(const grid *g, int rows_each) {
  return (h5_items){
      .total = g->selection.total, .count = g->selection.count, .ids = g->selection.rows, .rows_each = rows_each};
}

/* Turns weights of the vertices of a face into those of its cell. */
void grid_face_weights(int face, const double of_face[3], double of_cell[4]);

/* Where a point of the lattice lies in this rank's item i. */
void grid_position(const grid *g, int64_t i, int point, double position[3]);

double grid_bytes(const grid *g);

/* The datasets points, connect, cell, group and, for sides, kind: their layout, and then, collectively, their values.
 * Tetrahedra have positive volumes, and triangles face out of the solid, or else out of their fluid. */
void grid_lay_out(const grid *g, h5_file *file);
status grid_write(const grid *g, h5_file *file, error *err);

/* Calls xdmf_begin_grid for what grid_write has put in `file`. */
void grid_begin_xdmf(FILE *out, const char *name, const grid *g, const char *file);
