/* The submesh that an output lies on: its selection, with each cell or side cut into parts. Neighbours share no points,
 * since the solution may jump between them. */
#pragma once

#include "hdf5/h5_rows.h"
#include "submesh/selection.h"
#include "submesh/subdivision.h"
#include "text/xdmf.h"

/* Rises when a dataset or attribute goes, or changes its meaning. */
enum { SUBMESH_FORMAT_VERSION = 1 };

typedef struct submesh {
  const problem *problem;
  selection selection;
  subdivision subdivision;
} submesh;

static inline int64_t submesh_points(const submesh *g) { return g->selection.total * g->subdivision.point_count; }
static inline int64_t submesh_parts(const submesh *g) { return g->selection.total * g->subdivision.part_count; }
static inline h5_items submesh_items(const submesh *g, int rows_each) {
  return (h5_items){
      .total = g->selection.total, .count = g->selection.count, .ids = g->selection.rows, .rows_each = rows_each};
}

/* Turns weights of the vertices of a face into those of its cell. */
void submesh_face_weights(int face, const double of_face[3], double of_cell[4]);

/* Where a point of the subdivision lies in this rank's item i. */
void submesh_position(const submesh *g, int64_t i, int point, double position[3]);

double submesh_bytes(const submesh *g);

/* The datasets points, connect, cell, group and, for sides, kind or a fault's tag: their layout, and then,
 * collectively, their values. Tetrahedra have positive volumes, and triangles face out of the solid, or else out of
 * their fluid. A fault's face its front. */
void submesh_lay_out(const submesh *g, h5_file *file);
status submesh_write(const submesh *g, h5_file *file, error *err);

/* Calls xdmf_begin_grid for what submesh_write has put in `file`. */
void submesh_begin_xdmf(FILE *out, const char *name, const submesh *g, const char *file);
