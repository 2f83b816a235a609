/* Times tensorgen/examples/modal.tg as the proxy times our scheme: global steps in a periodic cube, on huge pages.
 * usage: bench-modal ORDER CELLS STEPS
 *
 * Cells read their real neighbours' traces. The coefficients are made up, which changes no timing, and small enough to
 * keep the solution near 1. The tests of tensorgen check the scheme itself. */
#include "base/alloc.h"
#include "base/clock.h"
#include "mesh/box.h"

#include <tensorgen/loop.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const tg_program modal_o4, modal_o6;

enum { PASSES = 2, MAX_ARGUMENTS = 8, MAX_BRICKS = 200 };

static const char *const kernel_names[PASSES] = {"cell", "neighbour"};
static const double coefficient = 1e-5;

typedef struct tensor {
  const char *name;
  void *data;
  size_t bytes;
} tensor;

typedef struct run {
  const tg_program *program;
  mesh mesh;
  int tensor_count;
  tensor tensors[PASSES * MAX_ARGUMENTS];
  void *arguments[PASSES][MAX_ARGUMENTS];
  tg_loop *loops[PASSES];
} run;

static void fill(const run *r, const tg_argument *a, const tensor *t) {
  if (a->storage != TG_MAP) {
    const double value = strcmp(a->name, "q") == 0 ? 1 : coefficient;
    for (size_t i = 0; i < t->bytes / sizeof value; i++) ((double *)t->data)[i] = value;
    return;
  }
  memset(t->data, TG_NO_RECORD, t->bytes);
  for (local_index cell = 0; cell < r->mesh.cell_count; cell++) {
    int32_t own[CELL_FACES];
    for (int f = 0; f < CELL_FACES; f++) own[f] = CELL_FACES * cell + f;
    tg_pack_map(r->program, a, t->data, cell, 1, strcmp(a->name, "own") == 0 ? own : r->mesh.neighbour_side[cell]);
  }
}

/* The kernels share the tensors that have the same name. */
static void *tensor_for(run *r, const tg_argument *a) {
  for (int i = 0; i < r->tensor_count; i++) {
    if (strcmp(r->tensors[i].name, a->name) == 0) return r->tensors[i].data;
  }
  const size_t bytes = tg_bytes(r->program, a, (int64_t)r->mesh.cell_count * (a->storage == TG_POOL ? CELL_FACES : 1));
  tensor *t = &r->tensors[r->tensor_count++];
  *t = (tensor){a->name, alloc_pages(bytes), bytes};
  if (t->data != NULL) fill(r, a, t);
  return t->data;
}

static status prepare(run *r, int bricks, error *err) {
  const status st = mesh_cube(bricks, 1, BOUNDARY_PERIODIC, &r->mesh, err);
  if (st != OK) return st;
  for (int pass = 0; pass < PASSES; pass++) {
    const tg_kernel *k = tg_find_kernel(r->program, kernel_names[pass]);
    for (int i = 0; i < k->argument_count; i++) {
      r->arguments[pass][i] = tensor_for(r, &k->arguments[i]);
      if (r->arguments[pass][i] == NULL) return fail_memory(err);
    }
    tg_error why;
    r->loops[pass] = tg_loop_create(k, r->mesh.cell_count, r->arguments[pass], &why);
    if (r->loops[pass] == NULL) return fail(err, FAILED, "%s", why.message);
  }
  return OK;
}

static void advance(run *r, long steps) {
  for (long step = 0; step < steps; step++) {
    for (int pass = 0; pass < PASSES; pass++) tg_loop_run(r->loops[pass], r->arguments[pass]);
  }
}

static status time_steps(run *r, long steps, error *err) {
  advance(r, 1);
  const double start = clock_seconds();
  advance(r, steps);
  const double seconds = clock_seconds() - start;
  const double first = *(const double *)r->arguments[0][tg_find_argument(tg_find_kernel(r->program, "cell"), "q")];
  if (!isnormal(first) || first == 1) return fail(err, FAILED, "the solution went from 1 to %g", first);
  printf("{\"elements\": %d, \"us_per_update\": %.6g}\n", r->mesh.cell_count,
         1e6 * seconds / (double)steps / r->mesh.cell_count);
  return OK;
}

int main(int argc, char **argv) {
  long order = 0, steps = 0;
  double bricks = 0;
  if (argc == 4) {
    order = strtol(argv[1], NULL, 10);
    bricks = round(cbrt(strtod(argv[2], NULL) / CELLS_PER_BRICK));
    steps = strtol(argv[3], NULL, 10);
  }
  if ((order != 4 && order != 6) || !(bricks >= 1 && bricks <= MAX_BRICKS) || steps < 1) {
    fprintf(stderr, "usage: bench-modal 4|6 CELLS STEPS\n");
    return BAD_INPUT;
  }
  run r = {.program = order == 4 ? &modal_o4 : &modal_o6};
  error err = {0};
  status st = prepare(&r, (int)bricks, &err);
  if (st == OK) st = time_steps(&r, steps, &err);
  if (st != OK) fprintf(stderr, "bench-modal: %s\n", err.message);
  for (int pass = 0; pass < PASSES; pass++) tg_loop_destroy(r.loops[pass]);
  for (int i = 0; i < r.tensor_count; i++) alloc_pages_free(r.tensors[i].data, r.tensors[i].bytes);
  mesh_free(&r.mesh);
  return (int)st;
}
