#include "motion/motion.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "earth/ground.h"
#include "physics/material.h"
#include "physics/speeds.h"

#include <stdlib.h>
#include <string.h>

/* A wave fills at least a cube of half its length, or this share of the box if that is less. What is stronger in a
 * smaller volume is the rest of a near field, or its rounding, and stays where it is. */
static const double LEAST_SHARE_OF_BOX = 0.01;

/* No cell can hold a point source's static field, so those within this many of its cell's longest edges keep a speed
 * that fades slowly and goes nowhere. It can outlast the waves by far. Many sources share the moment, and leave little.
 */
static const double SOURCE_REACH = 1.5;
enum { FEW_SOURCES = 50 };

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

typedef struct counted_cell {
  double impedance;
  double counts_until; /* On the solver's clock. Near a source, it is when the last wave has left. */
  int32_t volume;      /* 0 if its waves do not count. */
  uint8_t realm, ring;
} counted_cell;

struct census {
  const model *model;
  material densest;
  bounds sources;
  double source_reach;   /* In m, or 0 if there are many sources. */
  double ring_width;     /* Infinite if all that has passed may come back. */
  double floor, ceiling; /* Waves below and above these heights are on their way out. They may be infinite. */
  double least_impedance[REALMS];
  counted_cell *cells;

  /* Of the last measurement. */
  int64_t volume[REALMS][RINGS][BINS];
  double within[REALMS][RINGS]; /* The strongest wave in a ring and in those inside it. */
};

static bool is_wall(const mesh *cells, local_index side) {
  const boundary kind = mesh_boundary(cells, side);
  if (!boundary_is_free(kind)) return kind == BOUNDARY_PERIODIC;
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
  if (has_walls || event->shown_count == 0 || m->physics.initial != NULL || m->faults.count > 0) return;
  c->sources = bounds_empty();
  for (int64_t i = 0; i < event->shown_count; i++) bounds_add(&c->sources, event->shown[i]);
  const bounds *box = &m->whole.box;
  c->ring_width = hypot(box->high[0] - box->low[0], box->high[1] - box->low[1]) / RINGS;
}

/* The farthest, upwards for a `sign` of 1 and downwards for -1, that any source or receiver lies. */
static double reach_of_points(const model *m, int sign) {
  double most = -INFINITY;
  for (int64_t i = 0; i < m->points.event.shown_count; i++) most = fmax(most, sign * m->points.event.shown[i][2]);
  for (int64_t i = 0; i < m->points.stations.count; i++)
    most = fmax(most, sign * m->points.stations.items[i].position[2]);
  return most;
}

static double reach_of_cell(const mesh *cells, local_index cell, int sign) {
  double most = -INFINITY;
  for (int v = 0; v < CELL_FACES; v++) most = fmax(most, sign * cells->vertices[cells->cells[cell][v]][2]);
  return most;
}

static bool has_free_face(const mesh *cells, local_index cell) {
  for (int face = 0; face < CELL_FACES; face++)
    if (boundary_is_free(cells->boundary[cell][face])) return true;
  return false;
}

/* Where a padded box ends in one material, upwards or downwards, nothing turns a wave back that is a wavelength beyond
 * the other materials, any free surface, the sources and the receivers. Returns that height. */
static double open_beyond(const census *c, int sign) {
  const model *m = c->model;
  const comm *ranks = m->problem.ranks;
  if (!padding_exists(&m->meshing.padding) || isinf(c->ring_width) || m->points.band == 0) return sign * HUGE_VAL;
  double end = -INFINITY;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) end = fmax(end, reach_of_cell(&m->mesh, cell, sign));
  end = comm_reduce_real(ranks, COMM_MAX, end);
  double vp = 0, vs = 0;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    if (reach_of_cell(&m->mesh, cell, sign) < end) continue;
    vp = fmax(vp, material_vp(&m->problem.materials[cell]));
    vs = fmax(vs, material_slowest_speed(&m->problem.materials[cell]));
  }
  vp = comm_reduce_real(ranks, COMM_MAX, vp);
  vs = comm_reduce_real(ranks, COMM_MAX, vs);
  double reach = reach_of_points(m, sign);
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    const material *stuff = &m->problem.materials[cell];
    const bool differs = fabs(material_vp(stuff) / vp - 1) + fabs(material_slowest_speed(stuff) / vs - 1) > 1e-9;
    if (differs || has_free_face(&m->mesh, cell)) reach = fmax(reach, reach_of_cell(&m->mesh, cell, sign));
  }
  return sign * (comm_reduce_real(ranks, COMM_MAX, reach) + vs / m->points.band);
}

static int ring_of(const census *c, local_index cell) {
  double center[3];
  mesh_cell_center(&c->model->mesh, cell, center);
  return (int)fmin(RINGS - 1, distance_from(&c->sources, center[0], center[1]) / c->ring_width);
}

static double volume_of_wave(const model *m, const material *stuff) {
  const double *low = m->whole.box.low;
  const double *high = m->whole.box.high;
  const double most = LEAST_SHARE_OF_BOX * (high[0] - low[0]) * (high[1] - low[1]) * (high[2] - low[2]);
  if (m->points.band == 0) return most;
  const double half = material_slowest_speed(stuff) / m->points.band / 2;
  return fmin(most, half * half * half);
}

static double reach_of_sources(const model *m) {
  if (m->points.event.shown_count > FEW_SOURCES) return 0;
  double edge = 0;
  for (int64_t i = 0; i < m->points.source_count; i++)
    edge = fmax(edge, mesh_longest_edge(&m->mesh, m->points.sources[i].place.cell));
  return SOURCE_REACH * comm_reduce_real(m->problem.ranks, COMM_MAX, edge);
}

static bool is_near_source(const census *c, const double point[3]) {
  const model_event *event = &c->model->points.event;
  for (int64_t i = 0; i < event->shown_count && c->source_reach > 0; i++) {
    const double *source = event->shown[i];
    if (hypot(hypot(point[0] - source[0], point[1] - source[1]), point[2] - source[2]) < c->source_reach) return true;
  }
  return false;
}

static void place_cell(census *c, local_index cell) {
  const model *m = c->model;
  const material *stuff = &m->problem.materials[cell];
  const realm own = material_is_fluid(stuff) && ground_is_air(stuff, &c->densest) ? AIR : GROUND;
  counted_cell *place = &c->cells[cell];
  *place = (counted_cell){material_slowest_impedance(stuff), INFINITY, 0, (uint8_t)own, (uint8_t)ring_of(c, cell)};
  if (padding_holds(&m->meshing.padding, &m->mesh, cell)) return;
  c->least_impedance[own] = fmin(c->least_impedance[own], place->impedance);
  double center[3];
  mesh_cell_center(&m->mesh, cell, center);
  if (center[2] < c->floor || center[2] > c->ceiling) return;
  const double waves = fabs(mesh_cell_signed_volume(&m->mesh, cell)) / volume_of_wave(m, stuff);
  place->volume = (int32_t)ceil(WAVE * fmin(waves, 1));
  if (is_near_source(c, center))
    place->counts_until = m->clock.sources_end + 2 * c->source_reach / material_slowest_speed(stuff);
}

status census_create(const model *m, census **out, error *err) {
  const comm *ranks = m->problem.ranks;
  census *c = *out = alloc_array(1, sizeof *c);
  if (c != NULL) c->cells = alloc_array(m->mesh.cell_count, sizeof *c->cells);
  const status st = comm_agree(ranks, c != NULL && c->cells != NULL ? OK : fail_memory(err), err);
  if (st != OK) return st;
  c->model = m;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++)
    c->densest.rho = fmax(c->densest.rho, m->problem.materials[cell].rho);
  c->densest.rho = comm_reduce_real(ranks, COMM_MAX, c->densest.rho);
  lay_out_rings(c);
  c->source_reach = reach_of_sources(m);
  c->floor = open_beyond(c, -1);
  c->ceiling = open_beyond(c, 1);
  c->least_impedance[GROUND] = c->least_impedance[AIR] = INFINITY;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) place_cell(c, cell);
  comm_reduce_reals(ranks, COMM_MIN, c->least_impedance, REALMS);
  return OK;
}

void census_destroy(census *c) {
  if (c != NULL) free(c->cells);
  free(c);
}

static void count_cell(census *c, const counted_cell *cell, double speed) {
  const double amplitude = speed * (cell->realm == AIR ? cell->impedance : sqrt(cell->impedance));
  if (cell->volume == 0 || !(amplitude > 0)) return;
  const double bin = clamp_real(round(BINS_PER_OCTAVE * log2(amplitude)) + 0.5 * BINS, 0, BINS - 1);
  c->volume[cell->realm][cell->ring][(int)bin] += cell->volume;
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

static void take_census(census *c, const double *speeds, double time) {
  const model *m = c->model;
  const comm *ranks = m->problem.ranks;
  memset(c->volume, 0, sizeof c->volume);
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++)
    if (time < c->cells[cell].counts_until) count_cell(c, &c->cells[cell], speeds[cell]);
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
  const double impedance = c->cells[cell].impedance;
  const int ring = c->cells[cell].ring;
  const double by_ground = may_come(c, GROUND, ring) / sqrt(fmax(impedance, c->least_impedance[GROUND]));
  return fmax(by_ground, may_come(c, AIR, ring) / impedance);
}

status motion_measure(census *c, solver *s, motion_left *out, error *err) {
  const model *m = c->model;
  const double time = (double)solver_describe(s).tick * m->clusters.dt;
  *out = (motion_left){.speeds = alloc_array(m->mesh.cell_count, sizeof *out->speeds),
                       .sources_go_on = time < m->clock.sources_end};
  status st = comm_agree(m->problem.ranks, out->speeds != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = speeds_of_cells(&m->problem, s, out->speeds, err);
  if (st == OK) {
    take_census(c, out->speeds, time);
    out->strength = fmax(c->within[GROUND][RINGS - 1], c->within[AIR][RINGS - 1] / sqrt(c->least_impedance[AIR]));
    for (local_index cell = 0; cell < m->mesh.cell_count; cell++)
      out->speeds[cell] = out->sources_go_on ? INFINITY : fmax(out->speeds[cell], speed_that_may_come(c, cell));
  }
  return st;
}

void motion_free(motion_left *left) { free(left->speeds); }
