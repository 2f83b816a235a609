/* Turns bare tetrahedra into a `mesh`, in three steps:
 *   1. fill in the counts, `vertices`, `cells` and `group`, and call mesh_connect();
 *   2. set `boundary` on each face without a neighbour, and on both sides of a fault;
 *   3. call mesh_join_periodic() (periodic.h).
 * After a failure the mesh is good only for mesh_free(). */
#pragma once

#include "comm/comm.h"
#include "mesh/mesh.h"

/* Refuses a mesh too large for a local_index or for this machine. The counts are doubles so that they cannot wrap. */
status mesh_check_size(double cell_count, double vertex_count, const char *remedy, error *err);

/* The same for a mesh of which each rank holds an even slice. Not collective. */
status mesh_check_sliced_size(const comm *ranks, double cell_count, double vertex_count, const char *remedy,
                              error *err);

/* Refuses a run whose cells, so many or more, take more `bytes` than there is `room`. A room of 0 is no limit. */
status mesh_check_run(double cell_count, double bytes, double room, const char *remedy, error *err);

/* Sets the counts and allocates `vertices`, `cells` and `group`. */
status mesh_allocate(mesh *m, local_index cell_count, local_index vertex_count, error *err);

/* Sorts each cell's vertices by number, finds the neighbours of inner faces, and makes every face BOUNDARY_NONE.
 * Refuses cells that are flat, overlap across a face, or have a vertex that is missing or not finite. */
status mesh_connect(mesh *m, error *err);

/* *Rows* are a rank's run of a mesh's vertices and its run of the cells, which name vertices by their place in the
 * whole mesh. Those of a box know their `boundary` too, and these three are for such. The second orders each cell's
 * vertices by number. The third does steps 1 and 3 to rows that are a whole mesh. */
status mesh_allocate_rows(mesh *m, local_index cell_count, local_index vertex_count, error *err);
void mesh_sort_rows(mesh *m);
status mesh_connect_rows(mesh *m, error *err);

static inline void mesh_set_boundary(mesh *m, local_index side, boundary kind) {
  m->boundary[side / CELL_FACES][side % CELL_FACES] = (uint8_t)kind;
}

/* Makes two sides each other's neighbour. */
static inline void mesh_pair_sides(mesh *m, local_index a, local_index b) {
  m->neighbour_side[a / CELL_FACES][a % CELL_FACES] = b;
  m->neighbour_side[b / CELL_FACES][b % CELL_FACES] = a;
}

/* Which of the two half-spaces of a face holds its cell, given whether the cell's signed volume is positive. */
static inline bool mesh_half_space(bool positive, local_index side) { return positive != (side % 2); }

/* Removes the vertices that no cell names. The others keep their order. */
status mesh_drop_unused_vertices(mesh *m, error *err);

/* Puts a few vertex numbers in rising order. */
void mesh_sort_vertices(local_index *vertices, int count);
