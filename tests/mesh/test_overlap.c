#include "support.h"

#include "base/numbers.h"
#include "mesh/box.h"
#include "mesh/build.h"
#include "mesh/overlap.h"

#include <stdlib.h>
#include <string.h>

/* A cube of `bricks` a side, with nodes of its own. */
typedef struct block {
  int bricks;
  double low[3], length;
  double cavity; /* Cells whose middle is this near to the cube's, along every axis, are left out. */
} block;

typedef void warp(double p[3]);

static void as_it_is(double p[3]) { (void)p; }

static void far_and_oblique(double p[3]) {
  const double x = 0.6 * p[0] - 0.8 * p[1], y = 0.8 * p[0] + 0.6 * p[1];
  memcpy(p, (double[]){4e5 + 10 * x, 6e6 + 2.8 * y - 9.6 * p[2], 9.6 * y + 2.8 * p[2]}, 3 * sizeof *p);
}

static void flattened(double p[3]) { p[2] *= 1e-4; }
static void wavy(double p[3]) { p[2] += 0.8 * sin(p[0]) * cos(0.7 * p[1]); }

/* Bends a cube of side 1 around the z axis. */
static double turns;
static void bent(double p[3]) {
  const double angle = 2 * M_PI * turns * p[0], radius = 2 + p[1];
  p[0] = radius * cos(angle);
  p[1] = radius * sin(angle);
}

static void add_block(const block *b, warp *move, mesh *all) {
  mesh m;
  assert_ok(mesh_cube(b->bricks, b->length, BOUNDARY_ABSORBING, &m, &err));
  for (local_index cell = 0; cell < m.cell_count; cell++) {
    double center[3], distance = 0;
    mesh_cell_center(&m, cell, center);
    for (int d = 0; d < 3; d++) distance = fmax(distance, fabs(center[d] - b->length / 2));
    if (distance < b->cavity) continue;
    for (int k = 0; k < 4; k++) all->cells[all->cell_count][k] = all->vertex_count + m.cells[cell][k];
    all->cell_count++;
  }
  for (local_index vertex = 0; vertex < m.vertex_count; vertex++) {
    double *p = all->vertices[all->vertex_count++];
    for (int d = 0; d < 3; d++) p[d] = b->low[d] + m.vertices[vertex][d];
    move(p);
  }
  mesh_free(&m);
}

static status check(block first, block second, warp *move) {
  mesh m;
  assert_ok(mesh_allocate(&m, 12000, 3000, &err));
  m.cell_count = m.vertex_count = 0;
  add_block(&first, move, &m);
  if (second.bricks > 0) add_block(&second, move, &m);
  assert_ok(mesh_connect(&m, &err));
  const status st = mesh_check_overlap(NULL, &(mesh_slice){.mesh = m}, &err);
  mesh_free(&m);
  return st;
}

static const block SOLID = {3, {0, 0, 0}, 6, 0}, HOLLOW = {6, {0, 0, 0}, 6, 2}, NONE = {0};
static warp *const WARPS[] = {as_it_is, far_and_oblique, flattened};

Test(overlap, volumes_that_touch_are_refused_whatever_their_nodes) {
  static const block others[] = {{3, {0, 0, 6}, 6, 0},       {4, {0, 0, 6}, 6, 0},      {1, {5.6, 5.6, 6}, 9, 0},
                                 {1, {2.9, 2.1, 6}, 0.1, 0}, {2, {6.0005, 0, 0}, 6, 0}, {2, {5.9995, 1, 1}, 4, 0}};
  for (int i = 0; i < COUNT_OF(others); i++) {
    for (int w = 0; w < 2; w++) assert_refused(check(SOLID, others[i], WARPS[w]), "touches another");
  }
  assert_refused(check(SOLID, others[1], flattened), "touches another");
  assert_refused(check(HOLLOW, (block){3, {1, 1, 1}, 4, 0}, as_it_is), "touches another");
  assert_refused(check(SOLID, others[1], wavy), "join the volumes");
}

Test(overlap, volumes_that_overlap_are_refused) {
  static const block others[] = {{3, {0, 0, 0}, 6, 0},    {1, {2, 2, 2}, 2, 0},   {1, {2.9, 2.3, 2.1}, 0.01, 0},
                                 {3, {4, 4, 4}, 6, 0},    {3, {0, 0, 5.9}, 6, 0}, {1, {5.5, 5.5, 5.5}, 9, 0},
                                 {2, {-9, -9, -9}, 30, 0}};
  for (int i = 0; i < COUNT_OF(others); i++) {
    for (int w = 0; w < COUNT_OF(WARPS); w++) assert_refused(check(SOLID, others[i], WARPS[w]), "overlaps another");
  }
}

Test(overlap, cavities_and_separate_bodies_pass) {
  static const block apart[] = {
      {4, {0, 0, 6.02}, 6, 0}, {3, {6, 6, 0}, 6, 0}, {3, {6, 6, 6}, 6, 0}, {3, {9, 0, 0}, 6, 0}};
  for (int w = 0; w < COUNT_OF(WARPS); w++) {
    for (int i = 0; i < COUNT_OF(apart); i++) assert_ok(check(SOLID, apart[i], WARPS[w]));
    assert_ok(check(HOLLOW, NONE, WARPS[w]));
    assert_ok(check(HOLLOW, (block){2, {2, 2, 2}, 2, 0}, WARPS[w]));
  }
  assert_ok(check(HOLLOW, NONE, wavy));
}

Test(overlap, a_ring_may_not_meet_itself) {
  const block bar = {12, {0, 0, 0}, 1, 0};
  turns = 0.99;
  assert_ok(check(bar, NONE, bent));
  turns = 1;
  assert_refused(check(bar, NONE, bent), "touches another");
  turns = 1.1;
  assert_refused(check(bar, NONE, bent), "join the volumes");
}
