#include "mesh/box.h"

#include "base/alloc.h"
#include "mesh/build.h"
#include "mesh/runs.h"

#include <stdlib.h>

static const char *const SIDE_NAMES[BOX_SIDES] = {"west", "east", "south", "north", "bottom", "top"};

const int BRICK_WALKS[CELLS_PER_BRICK][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

status box_check_size(const comm *ranks, double x_bricks, double y_bricks, double z_bricks, error *err) {
  return mesh_check_sliced_size(ranks, CELLS_PER_BRICK * x_bricks * y_bricks * z_bricks,
                                (x_bricks + 1) * (y_bricks + 1) * (z_bricks + 1),
                                "use a larger size or a smaller box (lengths are in metres); " BOX_OR_MORE_RANKS, err);
}

status box_check_sides(const boundary sides[BOX_SIDES], error *err) {
  for (int side = 0; side < BOX_SIDES; side++) {
    if (boundary_is_inner(sides[side]))
      return fail(err, BAD_INPUT, "the box's %s side cannot be locked; make it free_surface, absorbing or periodic",
                  SIDE_NAMES[side]);
    if (sides[side] == BOUNDARY_PERIODIC && sides[side ^ 1] != BOUNDARY_PERIODIC)
      return fail(err, BAD_INPUT,
                  "the box's %s side is periodic but its %s side is not; add `%s: periodic` to boundaries",
                  SIDE_NAMES[side], SIDE_NAMES[side ^ 1], SIDE_NAMES[side ^ 1]);
  }
  return OK;
}

static status check_grid(const comm *ranks, const box_grid *grid, error *err) {
  for (int axis = 0; axis < 3; axis++)
    if (grid->bricks[axis] < 1) return fail(err, BAD_INPUT, "the box needs at least one brick along each axis");
  TRY(box_check_sides(grid->sides, err));
  TRY(box_check_size(ranks, grid->bricks[0], grid->bricks[1], grid->bricks[2], err));
  for (int axis = 0; axis < 3; axis++)
    for (int i = 0; i < grid->bricks[axis]; i++)
      if (!(grid->planes[axis][i] < grid->planes[axis][i + 1]))
        return fail(err, BAD_INPUT, "the box's planes must rise, but %c = %.10g is followed by %.10g", 'x' + axis,
                    grid->planes[axis][i], grid->planes[axis][i + 1]);
  return OK;
}

/* The brick of a cell, counted along each axis. */
static void brick_of(const box_grid *grid, global_id cell, int brick[3]) {
  local_index rest = (local_index)(cell / CELLS_PER_BRICK); /* There are fewer bricks than vertices. */
  for (int axis = 0; axis < 3; rest /= grid->bricks[axis++]) brick[axis] = rest % grid->bricks[axis];
}

/* Face 0 lies where the walk's first step ends, and face 3 where its last step starts. The others are in the brick. */
static void fill(const box_grid *grid, global_id first_cell, local_index first_vertex, mesh *m) {
  const local_index stride[3] = {1, grid->bricks[0] + 1, (grid->bricks[0] + 1) * (grid->bricks[1] + 1)};
  for (local_index v = 0; v < m->vertex_count; v++)
    for (int axis = 0; axis < 3; axis++)
      m->vertices[v][axis] = grid->planes[axis][(first_vertex + v) / stride[axis] % (grid->bricks[axis] + 1)];
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    const int *walk = BRICK_WALKS[(first_cell + cell) % CELLS_PER_BRICK];
    int brick[3];
    brick_of(grid, first_cell + cell, brick);
    m->group[cell] = grid->groups ? grid->groups[brick[2]] : 1;
    m->cells[cell][0] = brick[0] + brick[1] * stride[1] + brick[2] * stride[2];
    for (int k = 0; k < 3; k++) m->cells[cell][k + 1] = m->cells[cell][k] + stride[walk[k]];
    if (brick[walk[0]] + 1 == grid->bricks[walk[0]]) m->boundary[cell][0] = (uint8_t)grid->sides[2 * walk[0] + 1];
    if (brick[walk[2]] == 0) m->boundary[cell][3] = (uint8_t)grid->sides[2 * walk[2]];
  }
}

status box_rows(const comm *ranks, const box_grid *grid, mesh *out, error *err) {
  *out = (mesh){0};
  TRY(check_grid(ranks, grid, err));
  const int *n = grid->bricks;
  const id_run cells = runs_even(ranks, (int64_t)CELLS_PER_BRICK * n[0] * n[1] * n[2]);
  const id_run vertices = runs_even(ranks, (int64_t)(n[0] + 1) * (n[1] + 1) * (n[2] + 1));
  TRY(mesh_allocate_rows(out, (local_index)cells.count, (local_index)vertices.count, err));
  fill(grid, cells.first, (local_index)vertices.first, out);
  return OK;
}

status mesh_box(const box_grid *grid, mesh *out, error *err) {
  status st = box_rows(NULL, grid, out, err);
  if (st == OK) st = mesh_connect_rows(out, err);
  if (st != OK) mesh_free(out);
  return st;
}

void box_even_planes(double from, double to, int bricks, double *planes) {
  for (int i = 0; i < bricks; i++) planes[i] = from + (to - from) * i / bricks;
  planes[bricks] = to;
}

status mesh_cube(int bricks, double length, boundary sides, mesh *out, error *err) {
  *out = (mesh){0};
  if (bricks < 1) return fail(err, BAD_INPUT, "a cube needs at least one brick");
  TRY(box_check_size(NULL, bricks, bricks, bricks, err));
  double *planes = alloc_array(bricks + 1, sizeof *planes);
  if (!planes) return fail_memory(err);
  box_even_planes(0, length, bricks, planes);
  const box_grid grid = {.bricks = {bricks, bricks, bricks},
                         .planes = {planes, planes, planes},
                         .sides = {sides, sides, sides, sides, sides, sides}};
  const status st = mesh_box(&grid, out, err);
  free(planes);
  return st;
}
