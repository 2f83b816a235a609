#include "observers/map_layers.h"

#include "base/alloc.h"
#include "comm/total.h"
#include "mesh/runs.h"
#include "motion/places.h"
#include "plan/coverage.h"

#include <math.h>
#include <stdlib.h>

static const double REFERENCE_PRESSURE = 20e-6; /* In Pa. */

/* What the fluid's side of a face tells the solid's, which may be on another rank. */
typedef struct fluid_peaks {
  global_id ground;
  double frequency, pressure[MAX_PEAK_POINTS];
  bool has_died_down[MAX_PEAK_POINTS];
} fluid_peaks;

/* The layers while they are filled in. */
typedef struct layer_table {
  float *values;
  int64_t length;
  global_id *keys; /* Of the ground's sides. */
  const motion_left *left;
} layer_table;

static bool has_died_down(const mapped_ground *p, const layer_table *s, local_index side, const double *peaks) {
  return motion_has_died_down(places_share_on_side(p->model, s->left, side, peaks));
}

static void add_solid_side(const mapped_ground *p, int64_t i, const double *peaks, layer_table *s) {
  const int parts = p->ground.subdivision.part_count;
  const local_index side = p->ground.selection.items[i];
  const double frequency = coverage_of_ground(p->model, side / CELL_FACES);
  s->keys[i] = side_key(p->ground.problem->mesh, side);
  for (int k = 0; k < parts; k++) {
    float *at = s->values + i * parts + k;
    for (int l = 0; l < FREQUENCY; l++) at[l * s->length] = l < PEAK_PRESSURE ? (float)peaks[k * PEAKS + l] : NAN;
    at[FREQUENCY * s->length] = (float)frequency;
    const bool is_final = has_died_down(p, s, side, peaks + k * PEAKS);
    at[DIED_DOWN * s->length] = is_final ? 1 : 0;
    at[RESOLVED * s->length] = is_final && coverage_suffices(frequency, p->source_frequency) ? 1 : 0;
  }
}

/* The ground makes the sound, so the coarser of the two cells sets what is resolved. */
static void add_fluid_side(const mapped_ground *p, const fluid_peaks *above, layer_table *s) {
  const int parts = p->ground.subdivision.part_count;
  const int64_t i = ids_find(s->keys, p->ground.selection.count, above->ground);
  const local_index side = p->ground.selection.items[i];
  const bool in_air = p->ground.selection.kinds[i] == GROUND_UNDER_AIR;
  const double frequency = fmin(above->frequency, coverage_of_cell(p->model, side / CELL_FACES));
  for (int k = 0; k < parts; k++) {
    float *at = s->values + i * parts + k;
    const double pressure = above->pressure[k];
    at[PEAK_PRESSURE * s->length] = (float)pressure;
    if (in_air && pressure > 0) at[SOUND_LEVEL * s->length] = (float)(20 * log10(pressure / REFERENCE_PRESSURE));
    at[SOUND_FREQUENCY * s->length] = (float)frequency;
    const bool is_final = above->has_died_down[k];
    at[SOUND_DIED_DOWN * s->length] = is_final ? 1 : 0;
    at[SOUND_RESOLVED * s->length] = is_final && coverage_suffices(frequency, p->source_frequency) ? 1 : 0;
  }
}

/* Returns the rank that has the ground. */
static int32_t pack_fluid_side(const mapped_ground *p, const layer_table *s, local_index side, const double *peaks,
                               fluid_peaks *out) {
  *out = (fluid_peaks){.frequency = coverage_of_cell(p->model, side / CELL_FACES)};
  for (int k = 0; k < p->ground.subdivision.part_count; k++) {
    out->pressure[k] = peaks[k * PEAKS + PEAK_PRESSURE];
    out->has_died_down[k] = has_died_down(p, s, side, peaks + k * PEAKS);
  }
  return side_across(p->ground.problem, side, &out->ground);
}

static status fill_layers(const mapped_ground *p, const double *peaks, layer_table *s, error *err) {
  const comm *ranks = p->ground.problem->ranks;
  const selection *solid = &p->ground.selection;
  s->length = solid->count * p->ground.subdivision.part_count;
  s->values = alloc_array(map_layer_count(p) * s->length, sizeof *s->values);
  s->keys = alloc_array(solid->count, sizeof *s->keys);
  fluid_peaks *leaving = alloc_array(p->above.count, sizeof *leaving);
  int32_t *owners = alloc_array(p->above.count, sizeof *owners);
  comm_received arrived = {0};
  status st = comm_agree(ranks, s->values && s->keys && leaving && owners ? OK : fail_memory(err), err);
  /* The peaks are in the order of the measured sides, which merges the solid's i and the fluid's j. */
  for (int64_t i = 0, j = 0; i + j < solid->count + p->above.count && st == OK;) {
    const double *own = peaks + (i + j) * p->ground.subdivision.part_count * PEAKS;
    if (i < solid->count && p->both.items[i + j] == solid->items[i]) {
      add_solid_side(p, i++, own, s);
    } else {
      owners[j] = pack_fluid_side(p, s, p->above.items[j], own, &leaving[j]);
      j++;
    }
  }
  if (st == OK) st = comm_route(ranks, leaving, owners, p->above.count, sizeof *leaving, &arrived, err);
  for (int64_t k = 0; k < arrived.count; k++) add_fluid_side(p, (const fluid_peaks *)arrived.items + k, s);
  comm_received_free(&arrived);
  free(leaving);
  free(owners);
  return st;
}

static status fill_measures(const mapped_ground *p, solver *from, const layer_table *s, error *err) {
  const oscillators *o = &p->shaken.oscillators;
  float *measures = s->values + LAYERS * s->length;
  TRY(shaking_read(from, measures, err));
  for (int64_t n = 0; n < s->length; n++) {
    measures[PGV * s->length + n] = s->values[PEAK_HORIZONTAL_VELOCITY * s->length + n];
    const local_index cell = selection_cell(&p->ground.selection, n / p->ground.subdivision.part_count);
    const double frequency = fmin(coverage_of_ground(p->model, cell), p->shaken.frequency);
    for (int k = 0; k < o->count; k++)
      measures[(intensity_count(o) + k) * s->length + n] = measures_resolve(o->periods[k], frequency);
  }
  return OK;
}

static status measure_moving_share(const mapped_ground *p, const layer_table *s, double *share, error *err) {
  const comm *ranks = p->ground.problem->ranks;
  double *areas = alloc_array(s->length, sizeof *areas);
  const status st = comm_agree(ranks, areas != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  for (int64_t n = 0; n < s->length; n++) {
    const local_index side = p->ground.selection.items[n / p->ground.subdivision.part_count];
    const cell_geometry g = mesh_cell_geometry(&p->model->mesh, side / CELL_FACES);
    areas[n] = g.volume * g.area_over_volume[side % CELL_FACES];
  }
  const double whole = total_of(ranks, areas, s->length);
  for (int64_t n = 0; n < s->length; n++) {
    const bool is_final = s->values[DIED_DOWN * s->length + n] != 0 && s->values[SOUND_DIED_DOWN * s->length + n] != 0;
    if (is_final) areas[n] = 0;
  }
  *share = total_of(ranks, areas, s->length) / whole;
done:
  free(areas);
  return st;
}

static status fill_table(const mapped_ground *p, solver *from, double *peaks, layer_table *table, error *err) {
  TRY(comm_agree(p->ground.problem->ranks, peaks != NULL ? OK : fail_memory(err), err));
  TRY(peak_motion_read(from, peaks, err));
  TRY(fill_layers(p, peaks, table, err));
  return map_has_measures(p) ? fill_measures(p, from, table, err) : OK;
}

status map_layers_read(const mapped_ground *p, solver *from, const motion_left *left, map_layers *out, error *err) {
  double *peaks = alloc_array(p->both.count * MAX_PEAK_POINTS, PEAKS * sizeof *peaks);
  layer_table table = {.left = left};
  const status st = fill_table(p, from, peaks, &table, err);
  free(table.keys);
  free(peaks);
  *out = (map_layers){.values = table.values, .length = table.length};
  return st == OK ? measure_moving_share(p, &table, &out->moving_share, err) : st;
}
