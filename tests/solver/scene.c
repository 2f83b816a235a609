#include "scene.h"

#include "base/alloc.h"
#include "mesh/box.h"
#include "mesh/geometry.h"
#include "solver/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

axis axis_even(int bricks, double from, double to) {
  axis a = {.planes = {from}};
  axis_extend(&a, bricks, to);
  return a;
}

void axis_extend(axis *a, int bricks, double to) {
  cr_assert_leq(a->bricks + bricks, AXIS_BRICKS);
  box_even_planes(a->planes[a->bricks], to, bricks, &a->planes[a->bricks]);
  a->bricks += bricks;
}

static void *must_allocate(int64_t count, size_t size) {
  void *array = alloc_array(count, size);
  if (array == NULL) abort();
  return array;
}

scene *scene_create(const scene_box *box, int order, int rate, double end_time) {
  scene *s = must_allocate(1, sizeof *s);
  box_grid grid = {0};
  for (int i = 0; i < 3; i++) {
    grid.bricks[i] = box->axes[i].bricks;
    grid.planes[i] = box->axes[i].planes;
  }
  for (int side = 0; side < BOX_SIDES; side++) {
    const boundary given = side == BOX_TOP ? box->top : side == BOX_BOTTOM ? box->bottom : box->sides;
    grid.sides[side] = given == BOUNDARY_NONE ? BOUNDARY_PERIODIC : given;
  }
  MUST(mesh_box(&grid, &s->mesh, &err));

  s->materials = must_allocate(s->mesh.cell_count, sizeof *s->materials);
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++) {
    double center[3];
    mesh_cell_center(&s->mesh, cell, center);
    s->materials[cell] = box->media[center[2] > 0];
  }
  for (local_index v = 0; box->warp != NULL && v < s->mesh.vertex_count; v++) box->warp(s->mesh.vertices[v]);
  s->problem = (problem){
      .mesh = &s->mesh,
      .materials = s->materials,
      .order = order,
      .precision = PRECISION_DOUBLE,
      .cfl = problem_safe_cfl(order),
      .stepping = {.rate = rate},
      .end_time = end_time,
  };
  s->terms =
      (term_data){.sources.items = s->sources, .receivers = {.points = s->receivers, .interval = end_time / 100}};
  use_points(&s->problem, &s->terms);
  return s;
}

void scene_destroy(scene *s) {
  solver_destroy(s->solver);
  mesh_free(&s->mesh);
  free(s->materials);
  free(s->orders);
  free(s->record);
  free(s);
}

mesh_point scene_locate(const scene *s, const double position[3]) {
  locator *l = NULL;
  MUST(locator_create(&s->mesh, NULL, &l, &err));
  mesh_point point;
  cr_assert(locator_find(l, position, &point), POINT_FORMAT " is outside the mesh", POINT_VALUES(position));
  locator_destroy(l);
  return point;
}

void scene_add_source(scene *s, const double position[3], point_source source) {
  cr_assert_lt(sources_of(&s->problem)->count, SCENE_POINTS);
  source.place = scene_locate(s, position);
  s->sources[sources_of(&s->problem)->count++] = source;
}

void scene_add_receiver(scene *s, const double position[3]) {
  cr_assert_lt(receivers_of(&s->problem)->count, SCENE_POINTS);
  s->receivers[receivers_of(&s->problem)->count++] = scene_locate(s, position);
}

static status take_sample(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                          error *err) {
  scene *s = context;
  const int64_t count = sample_count_of(&s->problem);
  if (receiver < 0 || receiver >= receivers_of(&s->problem)->count || sample != s->taken[receiver] || sample >= count)
    return fail(err, FAILED, "sample %d of receiver %d came out of turn", (int)sample, (int)receiver);
  memcpy(s->record[receiver * count + s->taken[receiver]++], values, sizeof *s->record);
  return OK;
}

void scene_start(scene *s, const field *initial) {
  s->record = must_allocate(receivers_of(&s->problem)->count * sample_count_of(&s->problem), sizeof *s->record);
  s->terms.receivers.sink = (sample_sink){take_sample, s};
  MUST(solver_create(&s->problem, &s->solver, &err));
  if (initial != NULL) MUST(solver_set_field(s->solver, *initial, &err));
}

void scene_finish(scene *s) {
  MUST(solver_advance(s->solver, solver_describe(s->solver).end_tick, &err));
  cr_assert_geq(scene_time(s), s->problem.end_time);
  for (int64_t r = 0; r < receivers_of(&s->problem)->count; r++)
    cr_assert_eq(s->taken[r], sample_count_of(&s->problem));
}

const lts_clusters *scene_clusters(const scene *s) { return solver_describe(s->solver).clusters; }

int64_t scene_sync_period(const scene *s) { return scene_clusters(s)->period[scene_clusters(s)->count - 1]; }

double scene_time(const scene *s) { return (double)solver_describe(s->solver).tick * scene_clusters(s)->dt; }

double scene_energy(const scene *s) {
  double energy = NAN;
  MUST(solver_energy(s->solver, &energy, &err));
  return energy;
}

const double *scene_sample(const scene *s, int64_t receiver, int64_t sample) {
  return s->record[receiver * sample_count_of(&s->problem) + sample];
}

/* Exponential weights, normalised, are uniform in the cell. */
static mesh_point random_point(local_index cell, unsigned short state[3]) {
  mesh_point point = {.cell = cell};
  double sum = 0;
  for (int i = 0; i < 4; i++) sum += point.barycentric[i] = -log1p(-erand48(state));
  for (int i = 0; i < 4; i++) point.barycentric[i] /= sum;
  return point;
}

misfit scene_misfit(const scene *s, field exact, double low, double high) {
  const int per_cell = 4 + 8000 / s->mesh.cell_count;
  mesh_point *points = must_allocate((int64_t)per_cell * s->mesh.cell_count, sizeof *points);
  unsigned short state[3] = {1, 2, 3};
  int64_t count = 0;
  double position[3], expected[COMPONENTS];
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++) {
    mesh_cell_center(&s->mesh, cell, position);
    for (int i = 0; i < per_cell && low < position[2] && position[2] < high; i++)
      points[count++] = random_point(cell, state);
  }
  double(*values)[COMPONENTS] = must_allocate(count, sizeof *values);
  MUST(solver_values(s->solver, count, points, (double *)values, &err));
  misfit m = {0};
  for (int64_t i = 0; i < count; i++) {
    mesh_cell_position(&s->mesh, points[i].cell, points[i].barycentric, position);
    exact.evaluate(exact.context, points[i].cell, position, expected);
    misfit_add(&m, values[i], expected, mesh_cell_geometry(&s->mesh, points[i].cell).volume);
  }
  free(points);
  free(values);
  return m;
}

static void evaluate_noise(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  const material m = ((const material *)context)[cell];
  for (int k = 0; k < COMPONENTS; k++) {
    const double phase = 12.9 * position[0] + 78.2 * position[1] + 37.7 * position[2] + cell;
    values[k] = sin((k + 1) * phase + k * k) * (k < VX ? sqrt(m.lambda + 2 * m.mu) / 2 : 1 / sqrt(m.rho));
  }
}

field scene_noise(const scene *s) {
  return (field){.size = COMPONENTS, .evaluate = evaluate_noise, .context = s->materials};
}

bool scene_noise_decays(scene *s, int64_t ticks) {
  const field noise = scene_noise(s);
  scene_start(s, &noise);
  error err;
  bool decays = solver_advance(s->solver, ticks, &err) == OK;
  const double halfway = decays ? scene_energy(s) : NAN; /* A solver that has failed must be left alone. */
  decays = decays && solver_advance(s->solver, ticks, &err) == OK && scene_energy(s) <= halfway * (1 + 1e-9);
  scene_destroy(s);
  return decays;
}
