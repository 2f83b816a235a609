/* Point sources, seen by receivers: against the full-space solution, and against each other by reciprocity. */
#include "effort.h"
#include "exact_source.h"
#include "scene.h"

#include <math.h>

/* In metres: how far the slowest wave goes in one sigma of the pulse, and the radius within which cells are even. */
static const double PULSE_LENGTH = 150, EVEN_RADIUS = 500;

/* Cells keep their size out to the receivers and then grow, so that echoes come too late. */
static void stretch(double position[3]) {
  const double beyond = fmax(0, hypot(hypot(position[0], position[1]), position[2]) / EVEN_RADIUS - 1);
  for (int i = 0; i < 3; i++) position[i] *= 1 + 3 * beyond;
}

static void expect_full_space(const char *name, material m, int bricks, point_source source) {
  enum { RECEIVERS = 4 };
  static const double offsets[RECEIVERS][3] = {
      {290, -140, 110}, {-150, 270, -170}, {-110, -120, 310}, {-180, 120, -270}};
  const double origin[3] = {21, -17, 9}, sigma = PULSE_LENGTH / slowest_speed(m);
  const axis side = axis_even(bricks, -650, 650);
  const scene_box box = {{side, side, side}, {m, m}, BOUNDARY_ABSORBING, BOUNDARY_ABSORBING,
                         BOUNDARY_ABSORBING, stretch};
  scene *s = scene_create(&box, effort_order(), 2, 10 * sigma);
  source.time_function = (time_function){.kind = TIME_GAUSSIAN, .center = 4.5 * sigma, .sigma = sigma};
  scene_add_source(s, origin, source);
  for (int r = 0; r < RECEIVERS; r++)
    scene_add_receiver(s, (double[]){origin[0] + offsets[r][0], origin[1] + offsets[r][1], origin[2] + offsets[r][2]});
  scene_start(s, NULL);
  scene_finish(s);

  double stress = 0, velocity = 0;
  for (int r = 0; r < RECEIVERS; r++) {
    misfit record = {0};
    for (int64_t i = 0; i < s->taken[r]; i++) {
      double exact[COMPONENTS];
      full_space_field(m, &source, offsets[r],
                       (double)i * receivers_of(&s->problem)->interval - scene_clusters(s)->dt / 2, exact);
      misfit_add(&record, scene_sample(s, r, i), exact, 1);
    }
    stress = worse(stress, misfit_stress(record));
    velocity = worse(velocity, misfit_velocity(record));
  }
  cr_log_info("%s, %d clusters: the worst receiver is off by %.1e (stress) and %.1e (velocity)", name,
              scene_clusters(s)->count, stress, velocity);
  cr_expect_lt(worse(stress, velocity), THOROUGH ? 1e-2 : 3e-2, "%s", name);
  scene_destroy(s);
}

/* Its static stress falls as the cube of the distance, which at order 4 takes a finer mesh. */
Test(sources, a_moment_tensor_in_rock_matches_the_full_space) {
  expect_full_space("moment tensor in rock", ROCK, THOROUGH ? 9 : 11,
                    (point_source){.moment = {1e15, -2e15, 3e15, 2.5e15, -1e15, 1.5e15}});
}

Test(sources, a_force_in_rock_matches_the_full_space) {
  expect_full_space("force in rock", ROCK, 9, (point_source){.force = {1e9, -2e9, 3e9}});
}

Test(sources, an_explosion_in_water_matches_the_full_space) {
  expect_full_space("explosion in water", WATER, 9, (point_source){.moment = {1e12, 1e12, 1e12}});
}

Test(sources, a_force_in_water_matches_the_full_space) {
  expect_full_space("force in water", WATER, 9, (point_source){.force = {1e9, -2e9, 3e9}});
}

static void tilt(double position[3]) { position[2] += 0.2 * position[0] * (1 - fabs(position[2]) / 600); }

static scene *shoot(const double from[3], point_source source, const double to[3], double cfl_factor) {
  const axis across = axis_even(4, -600, 600);
  const scene_box box = {{across, across, across}, {ROCK, WATER},         BOUNDARY_ABSORBING,
                         BOUNDARY_ABSORBING,       BOUNDARY_FREE_SURFACE, tilt};
  scene *s = scene_create(&box, effort_order(), 2, 1.6);
  s->problem.cfl *= cfl_factor;
  source.time_function = (time_function){.kind = TIME_GAUSSIAN, .center = 0.5, .sigma = 0.1};
  scene_add_source(s, from, source);
  scene_add_receiver(s, to);
  scene_start(s, NULL);
  scene_finish(s);
  cr_assert_gt(scene_clusters(s)->count, 1);
  return s;
}

/* The velocity along a force in the rock, due to an explosion of unit moment in the water, is the dilatation at the
 * explosion due to that force. The two cells are in different clusters, so both sources must be equally late. */
static double reciprocity_error(double cfl_factor) {
  const double in_water[3] = {-220, 110, 370}, in_rock[3] = {260, -130, -340};
  const point_source push = {.force = {1, -2, 3}};
  scene *shot = shoot(in_water, (point_source){.moment = {1, 1, 1}}, in_rock, cfl_factor);
  scene *pushed = shoot(in_rock, push, in_water, cfl_factor);
  const uint8_t *cluster = scene_clusters(shot)->of_cell;
  cr_assert_neq(cluster[shot->sources[0].place.cell], cluster[shot->receivers[0].cell]);
  double difference = 0, size = 0;
  for (int64_t i = 0; i < shot->taken[0]; i++) {
    double along = 0;
    for (int k = 0; k < 3; k++) along += push.force[k] * scene_sample(shot, 0, i)[VX + k];
    difference = hypot(difference, along - scene_sample(pushed, 0, i)[SXX] / WATER.lambda);
    size = hypot(size, along);
  }
  scene_destroy(shot);
  scene_destroy(pushed);
  return difference / size;
}

/* The space discretisation is exactly reciprocal. What is left comes from time stepping next to a point source, where
 * the field is rough, and is of first order in the step. */
Test(sources, a_shot_in_water_and_a_force_in_rock_are_reciprocal) {
  const double coarse = reciprocity_error(1), fine = reciprocity_error(1.0 / 3);
  cr_log_info("reciprocity holds to %.1e, and to %.1e at a third of the cfl", coarse, fine);
  cr_expect(fine < 3e-3 && fine < coarse / 2.5);
}
