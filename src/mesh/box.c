#include "mesh/box.h"

#include "base/alloc.h"
#include "mesh/build.h"
#include "mesh/periodic.h"

#include <stdlib.h>

static const char *const SIDE_NAMES[BOX_SIDES] = {"west", "east", "south", "north", "bottom", "top"};

const int BRICK_WALKS[CELLS_PER_BRICK][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

status box_check_size(double x_bricks, double y_bricks, double z_bricks, error *err) {
  return mesh_check_size(CELLS_PER_BRICK * x_bricks * y_bricks * z_bricks,
                         (x_bricks + 1) * (y_bricks + 1) * (z_bricks + 1),
                         "use a larger size or a smaller box (lengths are in metres)", err);
}

status box_check_sides(const boundary sides[BOX_SIDES], error *err) {
  for (int side = 0; side < BOX_SIDES; side++) {
    if (sides[side] == BOUNDARY_NONE)
      return fail(err, BAD_INPUT, "the box's %s side cannot be locked; make it free_surface, absorbing or periodic",
                  SIDE_NAMES[side]);
    if (sides[side] == BOUNDARY_PERIODIC && sides[side ^ 1] != BOUNDARY_PERIODIC)
      return fail(err, BAD_INPUT,
                  "the box's %s side is periodic but its %s side is not; add `%s: periodic` to boundaries",
                  SIDE_NAMES[side], SIDE_NAMES[side ^ 1], SIDE_NAMES[side ^ 1]);
  }
  return OK;
}

static status check_grid(const box_grid *grid, error *err) {
  for (int axis = 0; axis < 3; axis++)
    if (grid->bricks[axis] < 1) return fail(err, BAD_INPUT, "the box needs at least one brick along each axis");
  status st = box_check_sides(grid->sides, err);
  if (st == OK) st = box_check_size(grid->bricks[0], grid->bricks[1], grid->bricks[2], err);
  if (st != OK) return st;
  for (int axis = 0; axis < 3; axis++)
    for (int i = 0; i < grid->bricks[axis]; i++)
      if (!(grid->planes[axis][i] < grid->planes[axis][i + 1]))
        return fail(err, BAD_INPUT, "the box's planes must rise, but %c = %.10g is followed by %.10g", 'x' + axis,
                    grid->planes[axis][i], grid->planes[axis][i + 1]);
  return OK;
}

/* The brick of a cell, counted along each axis. */
static void brick_of(const box_grid *grid, local_index cell, int brick[3]) {
  local_index rest = cell / CELLS_PER_BRICK;
  for (int axis = 0; axis < 3; rest /= grid->bricks[axis++]) brick[axis] = rest % grid->bricks[axis];
}

static void fill(const box_grid *grid, mesh *m) {
  const local_index stride[3] = {1, grid->bricks[0] + 1, (grid->bricks[0] + 1) * (grid->bricks[1] + 1)};
  for (local_index v = 0; v < m->vertex_count; v++)
    for (int axis = 0; axis < 3; axis++)
      m->vertices[v][axis] = grid->planes[axis][v / stride[axis] % (grid->bricks[axis] + 1)];
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    int brick[3];
    brick_of(grid, cell, brick);
    m->group[cell] = grid->groups ? grid->groups[brick[2]] : 1;
    m->cells[cell][0] = brick[0] + brick[1] * stride[1] + brick[2] * stride[2];
    for (int k = 0; k < 3; k++)
      m->cells[cell][k + 1] = m->cells[cell][k] + stride[BRICK_WALKS[cell % CELLS_PER_BRICK][k]];
  }
}

/* Face 0 lies where the walk's first step ends, and face 3 where its last step starts. The others are in the brick. */
static void set_boundaries(const box_grid *grid, mesh *m) {
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    const int *walk = BRICK_WALKS[cell % CELLS_PER_BRICK];
    if (m->twin[cell][0] == NO_SIDE) m->boundary[cell][0] = (uint8_t)grid->sides[2 * walk[0] + 1];
    if (m->twin[cell][3] == NO_SIDE) m->boundary[cell][3] = (uint8_t)grid->sides[2 * walk[2]];
  }
}

status mesh_box(const box_grid *grid, mesh *out, error *err) {
  const int *n = grid->bricks;
  mesh m = {0};
  status st = check_grid(grid, err);
  if (st == OK) st = mesh_allocate(&m, CELLS_PER_BRICK * n[0] * n[1] * n[2], (n[0] + 1) * (n[1] + 1) * (n[2] + 1), err);
  if (st != OK) goto done;
  fill(grid, &m);
  st = mesh_connect(&m, err);
  if (st != OK) goto done;
  set_boundaries(grid, &m);
  st = mesh_join_periodic(&m, err);
done:
  if (st != OK) mesh_free(&m);
  *out = m;
  return st;
}

void box_even_planes(double from, double to, int bricks, double *planes) {
  for (int i = 0; i < bricks; i++) planes[i] = from + (to - from) * i / bricks;
  planes[bricks] = to;
}

status mesh_cube(int bricks, double length, boundary sides, mesh *out, error *err) {
  *out = (mesh){0};
  if (bricks < 1) return fail(err, BAD_INPUT, "a cube needs at least one brick");
  status st = box_check_size(bricks, bricks, bricks, err);
  if (st != OK) return st;
  double *planes = alloc_array(bricks + 1, sizeof *planes);
  if (!planes) return fail_memory(err);
  box_even_planes(0, length, bricks, planes);
  const box_grid grid = {.bricks = {bricks, bricks, bricks},
                         .planes = {planes, planes, planes},
                         .sides = {sides, sides, sides, sides, sides, sides}};
  st = mesh_box(&grid, out, err);
  free(planes);
  return st;
}
