#include "fields/motion.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "points/ground.h"
#include "solver/material.h"

#include <stdlib.h>

/* A wave fills at least a cube of half its length, or this share of the box if that is less. What is stronger in a
 * smaller volume is the rest of a near field, or its rounding, and stays where it is. */
static const double LEAST_SHARE_OF_BOX = 0.01;

/* Waves run away from the sources. Of those that have passed a place this share may come back, unless the box has
 * walls. */
static const double ECHO = 1.0 / 3;

/* The box is cut into rings around the sources, as seen from above. */
enum { RINGS = 16 };

/* Amplitudes from 2^-128 to 2^128 are sorted into bins that are 9% wide. Volumes count in whole numbers, of which a
 * wave has WAVE, so that their sums do not depend on the ranks. */
enum { BINS_PER_OCTAVE = 8, BINS = 256 * BINS_PER_OCTAVE, WAVE = 1 << 24 };

/* Hardly any energy passes between air and the rest, but the ground's speed and the air's pressure do. So waves in air
 * count by their pressure, and the others by their strength. */
typedef enum realm { GROUND, AIR, REALMS } realm;

typedef struct census {
  const model *model;
  material densest;
  bounds sources;
  double ring_width; /* Infinite if all that has passed may come back. */
  double ceiling;    /* Sound above it is on its way out, or it is infinite. */
  double least_impedance[REALMS];
  int64_t volume[REALMS][RINGS][BINS];
  double within[REALMS][RINGS]; /* The strongest wave in a ring and in those inside it. */
} census;

static bool is_wall(const mesh *cells, local_index side) {
  const boundary kind = mesh_boundary(cells, side);
  if (kind != BOUNDARY_FREE_SURFACE) return kind == BOUNDARY_PERIODIC;
  return fabs(mesh_cell_geometry(cells, side / CELL_FACES).normal[side % CELL_FACES][2]) < 0.1;
}

static double distance_from(const bounds *sources, double x, double y) {
  return hypot(x - clamp_real(x, sources->low[0], sources->high[0]),
               y - clamp_real(y, sources->low[1], sources->high[1]));
}

static void lay_out_rings(census *c) {
  const model *m = c->model;
  const model_event *event = &m->points.event;
  bool has_walls = false;
  for (local_index side = 0; side < CELL_FACES * m->mesh.cell_count; side++) has_walls |= is_wall(&m->mesh, side);
  has_walls = comm_reduce_integer(m->problem.ranks, COMM_MAX, has_walls) > 0;
  c->ring_width = INFINITY;
  if (has_walls || event->shown_count == 0 || m->physics.initial != NULL) return;
  c->sources = bounds_empty();
  for (int64_t i = 0; i < event->shown_count; i++) bounds_add(&c->sources, event->shown[i]);
  const bounds *box = &m->whole.box;
  c->ring_width = hypot(box->high[0] - box->low[0], box->high[1] - box->low[1]) / RINGS;
}

static realm realm_of(const census *c, local_index cell) {
  const material *stuff = &c->model->problem.materials[cell];
  return material_kind(stuff) == CELL_ACOUSTIC && ground_is_air(stuff, &c->densest) ? AIR : GROUND;
}

/* Under an open sky of one speed, nothing turns sound back that is a wavelength above the ground, the sources and the
 * receivers. */
static void find_ceiling(census *c) {
  const model *m = c->model;
  enum { TOP, FASTEST, SLOWNESS, HAS_LID, FACTS };
  double most[FACTS] = {[TOP] = -INFINITY};
  for (int64_t i = 0; i < m->points.event.shown_count; i++) most[TOP] = fmax(most[TOP], m->points.event.shown[i][2]);
  for (int64_t i = 0; i < m->points.stations.count; i++)
    most[TOP] = fmax(most[TOP], m->points.stations.items[i].position[2]);
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    if (realm_of(c, cell) == GROUND) {
      for (int v = 0; v < CELL_FACES; v++) most[TOP] = fmax(most[TOP], m->mesh.vertices[m->mesh.cells[cell][v]][2]);
      continue;
    }
    const double speed = material_vp(&m->problem.materials[cell]);
    most[FASTEST] = fmax(most[FASTEST], speed);
    most[SLOWNESS] = fmax(most[SLOWNESS], 1 / speed);
    for (int face = 0; face < CELL_FACES; face++)
      if (m->mesh.boundary[cell][face] == BOUNDARY_FREE_SURFACE) most[HAS_LID] = 1;
  }
  comm_reduce_reals(m->problem.ranks, COMM_MAX, most, FACTS);
  const bool is_open = most[HAS_LID] == 0 && most[FASTEST] * most[SLOWNESS] < 1 + 1e-9;
  const bool spreads = isfinite(c->ring_width) && m->points.band > 0;
  c->ceiling = is_open && spreads ? most[TOP] + most[FASTEST] / m->points.band : INFINITY;
}

static int ring_of(const census *c, local_index cell) {
  double center[3];
  mesh_cell_center(&c->model->mesh, cell, center);
  return (int)fmin(RINGS - 1, distance_from(&c->sources, center[0], center[1]) / c->ring_width);
}

static double volume_of_wave(const model *m, const material *stuff) {
  const double *low = m->whole.box.low, *high = m->whole.box.high;
  const double most = LEAST_SHARE_OF_BOX * (high[0] - low[0]) * (high[1] - low[1]) * (high[2] - low[2]);
  if (m->points.band == 0) return most;
  const double half = material_slowest_speed(stuff) / m->points.band / 2;
  return fmin(most, half * half * half);
}

static void count_cell(census *c, local_index cell, double speed) {
  const model *m = c->model;
  const material *stuff = &m->problem.materials[cell];
  const realm own = realm_of(c, cell);
  const double impedance = material_slowest_impedance(stuff);
  c->least_impedance[own] = fmin(c->least_impedance[own], impedance);
  const double amplitude = speed * (own == AIR ? impedance : sqrt(impedance));
  double center[3];
  mesh_cell_center(&m->mesh, cell, center);
  if (!(amplitude > 0) || center[2] > c->ceiling) return;
  const double bin = clamp_real(round(BINS_PER_OCTAVE * log2(amplitude)) + 0.5 * BINS, 0, BINS - 1);
  const double waves = fabs(mesh_cell_signed_volume(&m->mesh, cell)) / volume_of_wave(m, stuff);
  c->volume[own][ring_of(c, cell)][(int)bin] += (int64_t)ceil(WAVE * fmin(waves, 1));
}

/* The amplitude that is reached in the volume of a wave. */
static double strongest_wave(const int64_t volume[BINS]) {
  int64_t above = 0;
  for (int bin = BINS - 1; bin >= 0; bin--) {
    above += volume[bin];
    if (above >= WAVE) return exp2((bin - 0.5 * BINS) / BINS_PER_OCTAVE);
  }
  return 0;
}

static void take_census(census *c, const double *speeds) {
  const model *m = c->model;
  const comm *ranks = m->problem.ranks;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++)
    c->densest.rho = fmax(c->densest.rho, m->problem.materials[cell].rho);
  c->densest.rho = comm_reduce_real(ranks, COMM_MAX, c->densest.rho);
  lay_out_rings(c);
  find_ceiling(c);
  c->least_impedance[GROUND] = c->least_impedance[AIR] = INFINITY;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++)
    if (!padding_holds(&m->meshing.padding, &m->mesh, cell)) count_cell(c, cell, speeds[cell]);
  comm_reduce_reals(ranks, COMM_MIN, c->least_impedance, REALMS);
  for (realm r = 0; r < REALMS; r++) {
    for (int ring = 0; ring < RINGS; ring++) {
      int64_t *volume = c->volume[r][ring];
      comm_reduce_integers(ranks, COMM_SUM, volume, BINS);
      for (int bin = 0; bin < BINS && ring > 0; bin++) volume[bin] += c->volume[r][ring - 1][bin];
      c->within[r][ring] = strongest_wave(volume);
    }
  }
}

/* A wave in the next ring may not have passed all of this one. */
static double may_come(const census *c, realm r, int ring) {
  return fmax(c->within[r][min_int64(ring + 1, RINGS - 1)], ECHO * c->within[r][RINGS - 1]);
}

static double speed_that_may_come(const census *c, local_index cell) {
  const double impedance = material_slowest_impedance(&c->model->problem.materials[cell]);
  const int ring = ring_of(c, cell);
  const double by_ground = may_come(c, GROUND, ring) / sqrt(fmax(impedance, c->least_impedance[GROUND]));
  return fmax(by_ground, may_come(c, AIR, ring) / impedance);
}

status motion_measure(const model *m, solver *s, motion_left *out, error *err) {
  *out = (motion_left){.speeds = alloc_array(m->mesh.cell_count, sizeof *out->speeds),
                       .sources_go_on = (double)solver_describe(s).tick * m->clusters.dt < m->clock.sources_end};
  census *c = alloc_array(1, sizeof *c);
  status st = comm_agree(m->problem.ranks, out->speeds != NULL && c != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = solver_speeds(s, out->speeds, err);
  if (st == OK) {
    c->model = m;
    take_census(c, out->speeds);
    out->strength = fmax(c->within[GROUND][RINGS - 1], c->within[AIR][RINGS - 1] / sqrt(c->least_impedance[AIR]));
    for (local_index cell = 0; cell < m->mesh.cell_count; cell++)
      out->speeds[cell] = out->sources_go_on ? INFINITY : fmax(out->speeds[cell], speed_that_may_come(c, cell));
  }
  free(c);
  return st;
}

void motion_free(motion_left *left) { free(left->speeds); }
