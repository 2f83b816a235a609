/* A problem in a box, its solver, and what its receivers recorded. Any error fails the test. */
#pragma once

#include "medium.h"
#include "misfit.h"
#include "term_data.h"

#include <criterion/criterion.h>

/* Asserts that a call, whose last argument is `&err`, succeeds. */
#define MUST(call)                                                                                                     \
  do {                                                                                                                 \
    error err = {{0}};                                                                                                 \
    const status must_be_ok = (call);                                                                                  \
    cr_assert_eq(must_be_ok, OK, "%s", err.message);                                                                   \
  } while (0)

enum { AXIS_BRICKS = 160, SCENE_POINTS = 32 };

typedef struct axis {
  int bricks;
  double planes[AXIS_BRICKS + 1];
} axis;

axis axis_even(int bricks, double from, double to);
void axis_extend(axis *a, int bricks, double to);

typedef struct scene_box {
  axis axes[3];
  material media[2];                /* Below and above z = 0. */
  boundary sides, bottom, top;      /* Periodic unless given. */
  void (*warp)(double position[3]); /* Moves each vertex once the cells have their materials. May be NULL. */
} scene_box;

typedef struct scene {
  problem problem; /* Change it, and the materials, at will until scene_start. */
  term_data terms;
  material *materials;
  uint8_t *orders; /* NULL, or for mix_orders. */
  mesh mesh;
  point_source sources[SCENE_POINTS];
  mesh_point receivers[SCENE_POINTS];
  solver *solver;
  double (*record)[SAMPLE_VALUES];
  int64_t taken[SCENE_POINTS]; /* Samples of each receiver so far. */
} scene;

/* In double precision, at the default cfl, with 101 samples. */
scene *scene_create(const scene_box *box, int order, int rate, double end_time);
void scene_destroy(scene *s);

mesh_point scene_locate(const scene *s, const double position[3]);
void scene_add_source(scene *s, const double position[3], point_source source);
void scene_add_receiver(scene *s, const double position[3]);

void scene_start(scene *s, const field *initial); /* NULL starts at rest. */
void scene_finish(scene *s);                      /* Runs to the end, and asserts that every sample came. */

const lts_clusters *scene_clusters(const scene *s);
int64_t scene_sync_period(const scene *s);
double scene_time(const scene *s);
double scene_energy(const scene *s);
const double *scene_sample(const scene *s, int64_t receiver, int64_t sample);

/* Of the solution now, by random points in each cell whose centre is between two heights. */
misfit scene_misfit(const scene *s, field exact, double low, double high);

/* Noise, the same at each call, with about the same energy density in every material. */
field scene_noise(const scene *s);

/* Starts from that noise, runs that many ticks twice, and destroys the scene. True if the run goes through and the
 * second half gains no energy. */
bool scene_noise_decays(scene *s, int64_t ticks);
