#include "proxy/proxy.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "mesh/box.h"
#include "mesh/geometry.h"
#include "physics/anisotropy.h"
#include "physics/attenuation.h"
#include "physics/physics.h"
#include "proxy/loopback.h"
#include "solver/solver.h"
#include "solver/steps.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BYTES_PER_CELL = 500, ERROR_POINTS = 1000, MECHANISMS = 3, EXCHANGE_TIMEOUT = 60 };

/* The first batch has nothing to correct, and on a GPU the second is captured. Neither is timed. */
enum { UNTIMED_BATCHES = 2, SPARE_STEPS = 10000, MOST_EXTRA_STEPS = 1000000000 };

/* The shares of the cells in the clusters of configs/helsinki-gpu.yaml, from its --check. The last stands
 * for seven, which saves waiting 4,096 ticks for a whole cycle, and adds 0.4% to the updates. */
static const double ladder_shares[] = {0.028, 0.073, 0.044, 0.128, 0.468, 0.114, 0.145};
enum { LADDER_RATE = 2, LADDER_CLUSTERS = COUNT_OF(ladder_shares) };

static const material rock = {.rho = 1, .lambda = 2, .mu = 1}, fluid = {.rho = 1, .lambda = 4};

typedef struct waves {
  double time;
  bool in_fluid;
} waves;

/* A P wave and an S wave, one wavelength long in the box, running along x. */
static void waves_at(const void *context, local_index cell, const double position[3], double *values) {
  (void)cell;
  const waves *w = context;
  const double t = w->time;
  const double p = sin(2 * M_PI * (position[0] - 2 * t));
  const double s = sin(2 * M_PI * (position[0] - t));
  const double in_rock[COMPONENTS] = {-2 * p, -p, -p, -s, 0, 0, p, s, 0};
  const double in_fluid[COMPONENTS] = {-2 * p, -2 * p, -2 * p, 0, 0, 0, p, 0, 0};
  memcpy(values, w->in_fluid ? in_fluid : in_rock, sizeof in_rock);
}

/* Cubic bricks, in a box that is 1 long in x and y, and as high as it takes. */
static status make_mesh(int64_t elements, mesh *out, int counts[3], error *err) {
  if (elements > MAX_LOCAL_CELLS || elements > alloc_machine_bytes() / LEAST_BYTES_PER_CELL) {
    return fail(err, BAD_INPUT, "%" PRId64 " elements do not fit in this machine's memory", elements);
  }
  const double bricks = (double)elements / CELLS_PER_BRICK;
  const int side = (int)fmax(1, round(cbrt(bricks)));
  const int height = (int)fmax(1, round(bricks / side / side));
  double *planes = alloc_array(side + height + 1, sizeof *planes);
  if (planes == NULL) return fail_memory(err);
  for (int i = 0; i <= side + height; i++) planes[i] = (double)i / side;
  box_grid grid = {.bricks = {side, side, height}, .planes = {planes, planes, planes}};
  memcpy(counts, grid.bricks, sizeof grid.bricks);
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
    double position[3], got[COMPONENTS], exact[COMPONENTS];
    const status st = solver_values(s, 1, &point, got, err);
    if (st != OK) return st;
    mesh_cell_position(m, cell, point.barycentric, position);
    waves_at(&w, cell, position, exact);
    for (int u = 0; u < COMPONENTS; u++) {
      if (!isfinite(got[u])) return fail(err, FAILED, "the proxy's solution is not finite in cell %d", cell);
      *worst = fmax(*worst, fabs(got[u] - exact[u]));
    }
  }
  return OK;
}

/* Runs whole `units` of ticks. */
static status time_steps(solver *s, int64_t unit, int64_t units, proxy_result *out, error *err) {
  status st = solver_advance(s, UNTIMED_BATCHES * unit, err);
  const solver_report before = solver_describe(s);
  const double start = clock_seconds();
  if (st == OK) st = solver_advance(s, units * unit, err);
  if (st != OK) return st;
  out->seconds = clock_seconds() - start;
  const solver_report after = solver_describe(s);
  const double flops = after.flops - before.flops;
  out->steps = after.tick - before.tick;
  out->updates = after.cell_updates - before.cell_updates;
  out->halo_bytes = after.halo_bytes - before.halo_bytes;
  out->us_per_update = 1e6 * out->seconds / (double)out->updates;
  out->gflops = 1e-9 * flops / out->seconds;
  out->flops_per_update = flops / (double)out->updates;
  return OK;
}

/* The error is found before the longer run, so that it does not depend on the machine's speed. */
static status measure(solver *s, const mesh *m, waves w, const proxy_request *request, proxy_result *out, error *err) {
  const solver_report r = solver_describe(s);
  const int64_t unit = max_int64(r.batch_ticks, lts_sync_period(r.clusters));
  const int64_t units = divide_up(request->steps, unit);
  *out = (proxy_result){.backend = r.backend,
                        .arch = r.arch,
                        .threads = r.threads,
                        .clusters = r.clusters->count,
                        .elements = m->cell_count,
                        .bytes_per_element = (double)r.bytes / m->cell_count};
  status st = solver_set_field(s, (field){COMPONENTS, waves_at, &w}, err);
  if (st == OK) st = time_steps(s, unit, units, out, err);
  if (st == OK) st = find_error(s, m, w, &out->error, err);
  if (st != OK || out->seconds >= (double)request->seconds) return st;
  const double wanted = ceil((double)(units * request->seconds) / out->seconds);
  return time_steps(s, unit, (int64_t)fmin(wanted, (double)MOST_EXTRA_STEPS / (double)unit), out, err);
}

/* Nests the clusters as cubes around the first brick. Each reaches at least a brick further than the one before, so
 * neighbours differ by one cluster at most, and a small box has fewer clusters. Returns the last one's number. */
static int nest_clusters(const mesh *m, const int bricks[3], uint8_t *of_cell) {
  int side[LADDER_CLUSTERS], last = 0;
  double within = 0;
  for (int k = 0; k < LADDER_CLUSTERS; k++) {
    within += ladder_shares[k] * m->cell_count / CELLS_PER_BRICK;
    side[k] = max_int((int)round(cbrt(within)), k > 0 ? side[k - 1] + 2 : 1);
  }
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    double center[3];
    mesh_cell_center(m, cell, center);
    int least_side = 0, k = 0; /* Of a cube that has the cell. A cube grows at its two ends in turn. */
    for (int axis = 0; axis < 3; axis++) {
      const int brick = (int)(center[axis] * bricks[0]);
      least_side = max_int(least_side, min_int(2 * brick, 2 * (bricks[axis] - brick) + 1));
    }
    while (k + 1 < LADDER_CLUSTERS && least_side > side[k]) k++;
    of_cell[cell] = (uint8_t)k;
    last = max_int(last, k);
  }
  return last;
}

/* NCCL is asked for as `auto`, whose refusal names no key of a config. */
static status create_looped(problem *p, gpu_transfer transfer, loopback *loop, solver **out, error *err) {
  p->gpu_transfer = transfer == GPU_TRANSFER_NCCL ? GPU_TRANSFER_AUTO : transfer;
  p->comm_timeout = EXCHANGE_TIMEOUT;
  status st = loopback_create(p, loopback_cuts_periodic, loop, err);
  if (st == OK) st = solver_create(&loop->problem, out, err);
  if (st != OK || transfer != GPU_TRANSFER_NCCL) return st;
  const solver_report r = solver_describe(*out);
  if (r.gpu_transfer == GPU_TRANSFER_NCCL) return OK;
  return fail(err, BAD_INPUT, "%s; give --self-exchange host",
              r.gpu_transfer == GPU_TRANSFER_AUTO ? "NCCL needs a GPU" : r.why_not_nccl);
}

/* The box, and all that its problem borrows. It must not move. */
typedef struct scene {
  mesh mesh;
  int bricks[3];
  material *materials;
  double stiffness[STIFFNESS_SIZE];
  attenuation mechanisms;
  uint8_t *of_cell;
  problem problem;
} scene;

static void fill_box(proxy_medium medium, scene *box) {
  material filling = medium == PROXY_ACOUSTIC ? fluid : rock;
  if (medium == PROXY_ANISOTROPIC) {
    material_stiffness(&rock, box->stiffness);
    filling = anisotropy_material(rock.rho, box->stiffness);
  }
  if (medium == PROXY_VISCOELASTIC) {
    box->mechanisms = attenuation_over(0.1, 10, 1, MECHANISMS);
    problem_use_term(&box->problem, &attenuation_term, &box->mechanisms);
    filling.qp = filling.qs = 1e12;
  }
  for (local_index cell = 0; cell < box->mesh.cell_count; cell++) box->materials[cell] = filling;
}

/* The cells are alike, so in a ladder all but the last cluster step more often than they need to. */
static void set_steps(const proxy_request *request, scene *box) {
  problem *p = &box->problem;
  double dt = problem_step_limit(p, 0);
  if (request->ladder) {
    dt /= pow(LADDER_RATE, nest_clusters(&box->mesh, box->bricks, box->of_cell));
    p->stepping = (lts_request){.rate = LADDER_RATE, .dt = dt, .of_cell = box->of_cell};
  }
  p->end_time = ((double)request->steps + SPARE_STEPS + (request->seconds > 0) * MOST_EXTRA_STEPS) * dt;
}

static status make_scene(const proxy_request *request, scene *box, error *err) {
  TRY(make_mesh(request->elements, &box->mesh, box->bricks, err));
  box->materials = alloc_array(box->mesh.cell_count, sizeof *box->materials);
  box->of_cell = alloc_array(box->mesh.cell_count, sizeof *box->of_cell);
  if (box->materials == NULL || box->of_cell == NULL) return fail_memory(err);
  box->problem = (problem){.ranks = request->ranks,
                           .physics = &wave_physics,
                           .mesh = &box->mesh,
                           .materials = box->materials,
                           .order = request->order,
                           .precision = request->precision,
                           .backend = request->backend,
                           .plain_launches = request->plain_launches,
                           .cfl = problem_safe_cfl(request->order),
                           .stepping = {.rate = 1}};
  fill_box(request->medium, box);
  set_steps(request, box);
  return OK;
}

status proxy_run(const proxy_request *request, proxy_result *out, error *err) {
  if (request->elements < 1 || request->steps < 1)
    return fail(err, BAD_INPUT, "the proxy needs at least one element and one step");
  scene box = {0};
  loopback loop = {0};
  solver *s = NULL;
  status st = make_scene(request, &box, err);
  if (st == OK) {
    st = request->self_exchange == GPU_TRANSFER_AUTO
             ? solver_create(&box.problem, &s, err)
             : create_looped(&box.problem, request->self_exchange, &loop, &s, err);
  }
  if (st == OK) st = measure(s, &box.mesh, (waves){.in_fluid = request->medium == PROXY_ACOUSTIC}, request, out, err);
  solver_destroy(s);
  loopback_free(&loop);
  free(box.of_cell);
  free(box.materials);
  mesh_free(&box.mesh);
  return st;
}
