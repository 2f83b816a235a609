#include "coupled.h"

#include "../solver/mixing.h"
#include "base/alloc.h"
#include "mesh/box.h"
#include "mesh/geometry.h"
#include "physics/anisotropy.h"
#include "physics/attenuation.h"
#include "solver/steps.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LAYERS = 8, MAX_BRICKS = 64, SAMPLES = 40 };

static const material rock = {.rho = 2700, .lambda = 3.24e10, .mu = 3.24e10}, water = {.rho = 1000, .lambda = 2.25e9};
static const double brick = 1000, heights[LAYERS + 1] = {-1500, -600, -250, -100, 0, 70, 170, 400, 1000};

static status make_mesh(coupled *c, int bricks, error *err) {
  if (bricks < 1 || bricks > MAX_BRICKS) return fail(err, BAD_INPUT, "give 1 to %d bricks", MAX_BRICKS);
  double planes[MAX_BRICKS + 1];
  box_even_planes(0, bricks * brick, bricks, planes);
  const box_grid grid = {.bricks = {bricks, bricks, LAYERS},
                         .planes = {planes, planes, heights},
                         .sides = {BOUNDARY_PERIODIC, BOUNDARY_PERIODIC, BOUNDARY_ABSORBING, BOUNDARY_FREE_SURFACE,
                                   BOUNDARY_ABSORBING, BOUNDARY_FREE_SURFACE}};
  const status st = mesh_box(&grid, &c->mesh, err);
  if (st != OK) return st;
  /* The water gets shallower to the north, so that the sea floor lies both within a cluster and between two. */
  for (local_index v = 0; v < c->mesh.vertex_count; v++) {
    double *position = c->mesh.vertices[v];
    if (position[2] > 0) position[2] *= 1 - 0.5 * position[1] / (bricks * brick);
  }
  c->materials = alloc_array(c->mesh.cell_count, sizeof *c->materials);
  if (c->materials == NULL) return fail_memory(err);
  for (local_index cell = 0; cell < c->mesh.cell_count; cell++) {
    double center[3];
    mesh_cell_center(&c->mesh, cell, center);
    c->materials[cell] = center[2] < 0 ? rock : water;
  }
  return OK;
}

/* The first two sources share a cell, and so do the first two receivers. */
static status place_points(coupled *c, error *err) {
  static const double sources[COUPLED_SOURCES][3] = {
      {700, 400, -80}, {710, 390, -81}, {300, 600, -900}, {400, 700, 60}};
  static const double receivers[COUPLED_RECEIVERS][3] = {{800, 300, -200}, {805, 295, -199}, {200, 800, -700},
                                                         {600, 500, 0},    {500, 200, 10},   {300, 900, 400}};
  locator *l = NULL;
  const status st = locator_create(&c->mesh, NULL, &l, err);
  if (st != OK) return st;
  bool found = true;
  for (int i = 0; i < COUPLED_SOURCES; i++) found &= locator_find(l, sources[i], &c->sources[i].place);
  for (int i = 0; i < COUPLED_RECEIVERS; i++) found &= locator_find(l, receivers[i], &c->receivers[i]);
  locator_destroy(l);
  return found ? OK : fail(err, FAILED, "a source or receiver is outside the mesh");
}

status coupled_create(coupled *c, coupled_size size, const char *backend, error *err) {
  *c = (coupled){.sources = {{.moment = {1e12, -3e12, 2e12, 4e12, -1e12, 2e12}},
                             {.force = {2e10, -1e10, 3e10}},
                             {.moment = {0, 0, 0, 5e12, 1e12, 0}},
                             {.moment = {1e11, 1e11, 1e11}, .force = {1e9, 0, -2e9}}}};
  status st = make_mesh(c, size.bricks, err);
  if (st == OK) st = place_points(c, err);
  if (st != OK) return st;
  c->problem = (problem){.mesh = &c->mesh,
                         .materials = c->materials,
                         .order = size.order,
                         .backend = backend,
                         .cfl = 0.3,
                         .stepping = {.rate = 2, .clusters = 4}};
  c->terms = (term_data){.sources = {COUPLED_SOURCES, c->sources}, .receivers = {COUPLED_RECEIVERS, c->receivers}};
  use_points(&c->problem, &c->terms);
  double dt = INFINITY;
  for (local_index cell = 0; cell < c->mesh.cell_count; cell++) dt = fmin(dt, problem_step_limit(&c->problem, cell));
  const double end = c->problem.end_time = (size.ticks - 0.5) * dt;
  receivers_of(&c->problem)->interval = end / SAMPLES;
  for (int i = 0; i < COUPLED_SOURCES; i++) {
    c->sources[i].time_function =
        (time_function){.kind = TIME_GAUSSIAN, .center = (0.3 + 0.05 * i) * end, .sigma = 0.1 * end};
  }
  return OK;
}

status coupled_enrich(coupled *c, error *err) {
  problem *p = &c->problem;
  const local_index count = c->mesh.cell_count;
  c->damping = alloc_array(count, sizeof *c->damping);
  c->terms.peak_sides.sides = c->peak_sides = alloc_array(count, sizeof *c->peak_sides);
  c->peaks = alloc_array(count, MAX_PEAK_POINTS * PEAKS * sizeof *c->peaks);
  if (c->damping == NULL || c->peak_sides == NULL || c->peaks == NULL) return fail_memory(err);
  problem_use_term(p, &sponge_term, c->damping);
  problem_use_term(p, &peak_motion_term, &c->terms.peak_sides);
  use_attenuation(p, &c->terms, attenuation_over(0.5 / p->end_time, 50 / p->end_time, 5 / p->end_time, 3));
  anisotropy_from_thomsen(rock.rho, &(thomsen){5000, 3000, 0.2, 0.1, 0.15, 35, 70}, c->stiffness);
  const material tilted = anisotropy_material(rock.rho, c->stiffness);
  for (local_index cell = 0; cell < count; cell++) {
    material *m = &c->materials[cell];
    if (m->mu > 0 && cell % 7 == 0) *m = tilted;
    if (cell % 3 != 0) {
      m->qp = 40;
      if (m->mu > 0) m->qs = m->stiffness != NULL ? m->qp : 25;
    }
    if (cell % 5 == 0) c->damping[cell] = 3 / p->end_time;
    for (int face = 0; face < CELL_FACES; face++) {
      const local_index neighbour_side = c->mesh.neighbour_side[cell][face];
      if (neighbour_side != NO_SIDE && (m->mu > 0) != (c->materials[neighbour_side / CELL_FACES].mu > 0))
        c->peak_sides[c->terms.peak_sides.count++] = CELL_FACES * cell + face;
    }
  }
  return OK;
}

status coupled_mix(coupled *c, error *err) {
  problem *p = &c->problem;
  return mix_orders(p, solver_lower_orders(p->order, p->precision, p->backend), &c->orders, err);
}

status coupled_delay(coupled *c, error *err) {
  TRY(problem_clusters(&c->problem, &c->clusters, err));
  c->problem.clusters = &c->clusters;
  c->at_rest = true;
  return delay_starts(&c->problem, &c->clusters, err);
}

status coupled_compensate(coupled *c, error *err) {
  problem_use_term(&c->problem, &compensation_term, &c->terms.compensated);
  c->terms.compensated.cells = c->compensated = alloc_array(c->mesh.cell_count, sizeof *c->compensated);
  if (c->compensated == NULL) return fail_memory(err);
  for (local_index cell = 0; cell < c->mesh.cell_count; cell += 4) {
    if (c->materials[cell].mu > 0 && problem_order_of(&c->problem, cell) == c->problem.order)
      c->compensated[c->terms.compensated.count++] = cell;
  }
  return OK;
}

status coupled_weaken(coupled *c, error *err) {
  c->rocks = alloc_array(c->mesh.cell_count, sizeof *c->rocks);
  c->plastic_strain = alloc_array(c->mesh.cell_count, sizeof *c->plastic_strain);
  if (c->rocks == NULL || c->plastic_strain == NULL) return fail_memory(err);
  problem_use_term(&c->problem, &plasticity_term, c->rocks);
  for (local_index cell = 0; cell < c->mesh.cell_count; cell += 2) {
    if (c->materials[cell].mu > 0)
      c->rocks[cell] = (plastic_rock){10 / c->problem.end_time, 5e3, 0.5, {-4e3, -2e3, -3e3, 1e3, 0, -500}};
  }
  return OK;
}

static status take_sample(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                          error *err) {
  coupled *c = context;
  const int64_t count = sample_count_of(&c->problem);
  if (receiver < 0 || receiver >= COUPLED_RECEIVERS || sample != c->taken[receiver]++ || sample >= count) {
    return fail(err, FAILED, "sample %" PRId64 " of receiver %" PRId64 " came out of turn", sample, receiver);
  }
  memcpy(c->rows[c->mesh.cell_count + receiver * count + sample], values, sizeof *c->rows);
  return OK;
}

/* Rough and weaker than the sources' waves, so that every cell has something to get wrong from the first tick. */
static void evaluate_noise(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  const material *m = (const material *)context + cell;
  const double phase = 0.0129 * position[0] + 0.0078 * position[1] + 0.0377 * position[2] + cell;
  const double impedance = sqrt(m->rho * (m->lambda + 2 * m->mu));
  for (int u = 0; u < COMPONENTS; u++) values[u] = 1e-4 * sin((u + 1) * phase + u * u) * (u < VX ? impedance : 1);
}

status coupled_start(coupled *c, error *err) {
  c->row_count = c->mesh.cell_count + receivers_of(&c->problem)->count * sample_count_of(&c->problem);
  c->rows = alloc_array(c->row_count, sizeof *c->rows);
  if (c->rows == NULL) return fail_memory(err);
  c->terms.receivers.sink = (sample_sink){take_sample, c};
  const status st = solver_create(&c->problem, &c->solver, err);
  if (st != OK || c->at_rest) return st;
  return solver_set_field(c->solver, (field){.size = COMPONENTS, .evaluate = evaluate_noise, .context = c->materials},
                          err);
}

status coupled_resume(coupled *c, const coupled *from, error *err) {
  memcpy(c->rows, from->rows, (size_t)from->row_count * sizeof *c->rows);
  memcpy(c->taken, from->taken, sizeof c->taken);
  return hand_over_state(from->solver, c->solver, err);
}

status coupled_finish(coupled *c, error *err) {
  mesh_point *points = alloc_array(c->mesh.cell_count, sizeof *points);
  if (points == NULL) return fail_memory(err);
  for (local_index cell = 0; cell < c->mesh.cell_count; cell++) points[cell] = (mesh_point){cell, {0.1, 0.2, 0.3, 0.4}};
  status st = solver_advance(c->solver, solver_describe(c->solver).end_tick, err);
  if (st == OK) st = solver_values(c->solver, c->mesh.cell_count, points, (double *)c->rows, err);
  if (st == OK) st = solver_energy(c->solver, &c->energy, err);
  if (st == OK) st = peak_motion_read(c->solver, c->peaks, err);
  if (st == OK && c->rocks != NULL) st = plasticity_read_strain(c->solver, c->plastic_strain, err);
  for (int r = 0; r < receivers_of(&c->problem)->count && st == OK; r++) {
    if (c->taken[r] != sample_count_of(&c->problem)) st = fail(err, FAILED, "receiver %d lacks samples", r);
  }
  free(points);
  return st;
}

void coupled_free(coupled *c) {
  solver_destroy(c->solver);
  mesh_free(&c->mesh);
  free(c->materials);
  free(c->rows);
  free(c->damping);
  free(c->peak_sides);
  free(c->compensated);
  free(c->peaks);
  free(c->rocks);
  free(c->orders);
  lts_clusters_free(&c->clusters);
  free(c->plastic_strain);
  *c = (coupled){0};
}

static double larger(double a, double b) { return a > b || isnan(a) ? a : b; }

static double strain_difference(const coupled *tested, const coupled *reference) {
  double peak = 0, gap = 0;
  for (local_index cell = 0; cell < reference->mesh.cell_count; cell++) {
    for (int c = 0; c < STRESSES; c++) {
      peak = larger(peak, fabs(reference->plastic_strain[cell][c]));
      gap = larger(gap, fabs(tested->plastic_strain[cell][c] - reference->plastic_strain[cell][c]));
    }
  }
  return peak > 0 ? gap / peak : NAN;
}

double coupled_difference(const coupled *tested, const coupled *reference) {
  enum { VELOCITY = 1, IN_FLUID = 2, SAMPLED = 4, GROUPS = 8 };
  double peak[GROUPS] = {0}, gap[GROUPS] = {0};
  const int64_t cells = reference->mesh.cell_count, samples = sample_count_of(&reference->problem);
  if (samples == 0) return NAN;
  for (int64_t row = 0; row < reference->row_count; row++) {
    const int64_t cell = row < cells || samples == 0 ? row : reference->receivers[(row - cells) / samples].cell;
    for (int u = 0; u < COMPONENTS; u++) {
      const int group =
          (u >= VX) * VELOCITY + (reference->materials[cell].mu == 0) * IN_FLUID + (row >= cells) * SAMPLED;
      peak[group] = larger(peak[group], fabs(reference->rows[row][u]));
      gap[group] = larger(gap[group], fabs(tested->rows[row][u] - reference->rows[row][u]));
    }
  }
  double worst = fabs(tested->energy / reference->energy - 1);
  for (int group = 0; group < GROUPS; group++) worst = larger(worst, peak[group] > 0 ? gap[group] / peak[group] : NAN);
  const int cuts = peaks_divisions(reference->problem.order);
  for (int64_t n = 0; n < reference->terms.peak_sides.count * cuts * cuts * PEAKS; n++) {
    if (tested->peaks[n] != reference->peaks[n])
      worst = larger(worst, fabs(tested->peaks[n] / reference->peaks[n] - 1));
  }
  return reference->rocks != NULL ? larger(worst, strain_difference(tested, reference)) : worst;
}
