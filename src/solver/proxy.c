#include "solver/proxy.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "mesh/box.h"
#include "mesh/geometry.h"
#include "solver/anisotropy.h"
#include "solver/attenuation.h"
#include "solver/solver.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BYTES_PER_CELL = 500, ERROR_POINTS = 1000, MECHANISMS = 3 };

/* The first batch has nothing to correct, and on a GPU the second is captured. Neither is timed. */
enum { UNTIMED_BATCHES = 2, SPARE_STEPS = 1000 };

static const material rock = {.rho = 1, .lambda = 2, .mu = 1}, fluid = {.rho = 1, .lambda = 4};

typedef struct waves {
  double time;
  bool in_fluid;
} waves;

/* A P wave and an S wave, one wavelength long in the box, running along x. */
static void waves_at(const void *context, local_index cell, const double position[3], double values[UNKNOWNS]) {
  (void)cell;
  const waves *w = context;
  const double t = w->time;
  const double p = sin(2 * M_PI * (position[0] - 2 * t)), s = sin(2 * M_PI * (position[0] - t));
  const double in_rock[UNKNOWNS] = {-2 * p, -p, -p, -s, 0, 0, p, s, 0};
  const double in_fluid[UNKNOWNS] = {-2 * p, -2 * p, -2 * p, 0, 0, 0, p, 0, 0};
  memcpy(values, w->in_fluid ? in_fluid : in_rock, sizeof in_rock);
}

/* Cubic bricks, in a box that is 1 long in x and y, and as high as it takes. */
static status make_mesh(int64_t elements, mesh *out, error *err) {
  if (elements > MAX_LOCAL_CELLS || elements > alloc_machine_bytes() / LEAST_BYTES_PER_CELL) {
    return fail(err, BAD_INPUT, "%" PRId64 " elements do not fit in this machine's memory", elements);
  }
  const double bricks = (double)elements / CELLS_PER_BRICK;
  const int side = (int)fmax(1, round(cbrt(bricks))), height = (int)fmax(1, round(bricks / side / side));
  double *planes = alloc_array(side + height + 1, sizeof *planes);
  if (planes == NULL) return fail_memory(err);
  for (int i = 0; i <= side + height; i++) planes[i] = (double)i / side;
  box_grid grid = {.bricks = {side, side, height}, .planes = {planes, planes, planes}};
  for (int i = 0; i < BOX_SIDES; i++) grid.sides[i] = BOUNDARY_PERIODIC;
  const status st = mesh_box(&grid, out, err);
  free(planes);
  return st;
}

static status find_error(solver *s, const mesh *m, waves w, double *worst, error *err) {
  const solver_report report = solver_describe(s);
  w.time = (double)report.tick * report.clusters->dt;
  *worst = 0;
  for (local_index cell = 0; cell < m->cell_count; cell += m->cell_count / ERROR_POINTS + 1) {
    const mesh_point point = {cell, {0.1, 0.2, 0.3, 0.4}};
    double position[3], got[UNKNOWNS], exact[UNKNOWNS];
    const status st = solver_values(s, 1, &point, got, err);
    if (st != OK) return st;
    mesh_cell_position(m, cell, point.barycentric, position);
    waves_at(&w, cell, position, exact);
    for (int u = 0; u < UNKNOWNS; u++) {
      if (!isfinite(got[u])) return fail(err, FAILED, "the proxy's solution is not finite in cell %d", cell);
      *worst = fmax(*worst, fabs(got[u] - exact[u]));
    }
  }
  return OK;
}

static status time_steps(solver *s, const mesh *m, waves w, int64_t steps, proxy_result *out, error *err) {
  status st = solver_set_field(s, (field){.evaluate = waves_at, .context = &w}, err);
  const int64_t batch = solver_describe(s).batch_ticks;
  steps = divide_up(steps, batch) * batch;
  if (st == OK) st = solver_advance(s, UNTIMED_BATCHES * batch, err);
  const solver_report before = solver_describe(s);
  const double start = clock_seconds();
  if (st == OK) st = solver_advance(s, steps, err);
  const double seconds = clock_seconds() - start;
  if (st != OK) return st;
  const solver_report after = solver_describe(s);
  const double updates = (double)(after.cell_updates - before.cell_updates), flops = after.flops - before.flops;
  *out = (proxy_result){.backend = after.backend,
                        .arch = after.arch,
                        .threads = after.threads,
                        .elements = m->cell_count,
                        .steps = steps,
                        .seconds = seconds,
                        .us_per_update = 1e6 * seconds / updates,
                        .gflops = 1e-9 * flops / seconds,
                        .flops_per_update = flops / updates,
                        .bytes_per_element = (double)after.bytes / m->cell_count};
  return find_error(s, m, w, &out->error, err);
}

status proxy_run(const proxy_request *request, proxy_result *out, error *err) {
  if (request->elements < 1 || request->steps < 1)
    return fail(err, BAD_INPUT, "the proxy needs at least one element and one step");
  mesh m = {0};
  solver *s = NULL;
  status st = make_mesh(request->elements, &m, err);
  material *materials = alloc_array(m.cell_count, sizeof *materials);
  if (st == OK && materials == NULL) st = fail_memory(err);
  problem p = {.ranks = request->ranks,
               .mesh = &m,
               .materials = materials,
               .order = request->order,
               .precision = request->precision,
               .backend = request->backend,
               .plain_launches = request->plain_launches,
               .cfl = problem_safe_cfl(request->order),
               .stepping = {.rate = 1}};
  double stiffness[STIFFNESS_SIZE];
  material_stiffness(&rock, stiffness);
  material filling = request->medium == PROXY_ANISOTROPIC ? anisotropy_material(rock.rho, stiffness) : rock;
  const waves start = {.in_fluid = request->medium == PROXY_ACOUSTIC};
  if (start.in_fluid) filling = fluid;
  if (request->medium == PROXY_VISCOELASTIC) {
    p.attenuation = attenuation_over(0.1, 10, 1, MECHANISMS);
    filling.qp = filling.qs = 1e12;
  }
  if (st == OK) {
    for (local_index cell = 0; cell < m.cell_count; cell++) materials[cell] = filling;
    p.end_time = ((double)request->steps + SPARE_STEPS) * problem_step_limit(&p, 0);
    st = solver_create(&p, (sample_sink){0}, &s, err);
  }
  if (st == OK) st = time_steps(s, &m, start, request->steps, out, err);
  solver_destroy(s);
  free(materials);
  mesh_free(&m);
  return st;
}
