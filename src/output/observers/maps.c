/* Maps of the peaks and intensity measures on the ground, and of the pressure just above it: maps.h5, maps.xdmf for
 * ParaView, and maps.nc. */
#include "base/alloc.h"
#include "comm/total.h"
#include "folder/output_file.h"
#include "mesh/runs.h"
#include "motion/places.h"
#include "observers/map_grid.h"
#include "observers/measures.h"
#include "observers/observer.h"
#include "observers/selections.h"
#include "physics/shaking.h"
#include "plan/coverage.h"
#include "report/responses.h"
#include "submesh/submesh.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>

#define MAPS_FILE "maps.h5"
#define MAPS_XDMF "maps.xdmf"

static const double REFERENCE_PRESSURE = 20e-6; /* In Pa. */

/* The datasets with a number for each triangle. The first are the solver's peaks. Those from PEAK_PRESSURE to
 * SOUND_RESOLVED need a fluid above the ground. Any intensity measures follow them all. */
enum { SOUND_LEVEL = PEAKS, SOUND_FREQUENCY, SOUND_DIED_DOWN, SOUND_RESOLVED, FREQUENCY, DIED_DOWN, RESOLVED, LAYERS };

static const grid_layer plain_layers[LAYERS] = {[PEAK_VELOCITY] = {"peak_velocity", "m/s"},
                                                [PEAK_HORIZONTAL_VELOCITY] = {"peak_horizontal_velocity", "m/s"},
                                                [PEAK_VERTICAL_VELOCITY] = {"peak_vertical_velocity", "m/s"},
                                                [PEAK_ACCELERATION] = {"peak_acceleration", "m/s^2"},
                                                [PEAK_DISPLACEMENT] = {"peak_displacement", "m"},
                                                [PEAK_PRESSURE] = {"peak_pressure", "Pa"},
                                                [SOUND_LEVEL] = {"sound_level", "dB re 20 uPa"},
                                                [SOUND_FREQUENCY] = {"sound_resolved_frequency", "Hz"},
                                                [SOUND_DIED_DOWN] = {"sound_died_down", "1"},
                                                [SOUND_RESOLVED] = {"sound_resolved", "1"},
                                                [FREQUENCY] = {"resolved_frequency", "Hz"},
                                                [DIED_DOWN] = {"died_down", "1"},
                                                [RESOLVED] = {"resolved", "1"}};

typedef struct maps {
  const model *model;
  const char *directory;
  submesh ground;
  selection above;
  selection both;
  peak_sides measured; /* Those of both. */
  bool has_air;
  double source_frequency; /* The top of the sources' band, or 0 without sources. Likewise with faults, whose band has
                              no top. */
  shaken_sides shaken;     /* Its frequency is 0 without intensity measures. */

  /* The layers that are written, and the number of each among all. */
  int layer_count, numbers[LAYERS + MAX_MEASURES];
  grid_layer layers[LAYERS + MAX_MEASURES];
  even_grid grid; /* It has no rows unless it is asked for. */
} maps;

static bool has_measures(const maps *p) { return p->shaken.frequency > 0; }
static int all_layers(const maps *p) { return LAYERS + (has_measures(p) ? measures_count(&p->shaken.oscillators) : 0); }

/* The peaks' triangles, in their order. */
static void cut_sides(int order, subdivision *l) {
  subdivision_make(3, peaks_divisions(order), l);
  for (int part = 0; part < l->part_count; part++) {
    double c[3][3];
    peaks_triangle(order, part, c);
    const bool turned = (c[1][1] - c[0][1]) * (c[2][2] - c[0][2]) < (c[1][2] - c[0][2]) * (c[2][1] - c[0][1]);
    for (int k = 0; k < 3; k++) l->parts[part][subdivision_corner(k, turned)] = subdivision_point(l, c[k]);
  }
}

static bool is_wanted(const observer_setup *setup) {
  return !setup->is_adjoint && node_find(setup->keys, "enabled")->choice;
}

static bool has_layer(const maps *p, int layer) {
  if ((layer == RESOLVED || layer == SOUND_RESOLVED) && p->source_frequency == 0) return false;
  if (layer == SOUND_LEVEL) return p->has_air;
  return layer < PEAK_PRESSURE || layer >= FREQUENCY || p->above.total > 0;
}

static void list_layers(maps *p) {
  for (int l = 0; l < all_layers(p); l++) {
    if (!has_layer(p, l)) continue;
    p->numbers[p->layer_count] = l;
    grid_layer *own = &p->layers[p->layer_count++];
    if (l < LAYERS) {
      *own = plain_layers[l];
      continue;
    }
    const measure_name name = measures_name(&p->shaken.oscillators, l - LAYERS);
    text_append(own->name, sizeof own->name, "%s", name.text);
    own->unit = name.unit;
  }
}

/* They follow all that any ground resolves. Where a box is much finer than it was asked to be, the waves are not. */
static status choose_measures(maps *p, const node *config, model *m, error *err) {
  static const double headroom = 2;
  const selection *solid = &p->ground.selection;
  TRY(measures_read(config, &p->shaken.oscillators, err));
  p->shaken.sides = (peak_sides){solid->count, solid->items};
  double most = 0, least = INFINITY;
  for (int64_t i = 0; i < solid->count; i++) {
    most = fmax(most, coverage_of_cell(m, selection_cell(solid, i)));
    least = fmin(least, coverage_of_ground(m, selection_cell(solid, i)));
  }
  most = comm_reduce_real(m->problem.ranks, COMM_MAX, most);
  p->shaken.frequency = m->meshing.highest_frequency > 0 ? fmin(most, headroom * m->meshing.highest_frequency) : most;
  if (m->whole.receivers == 0) measures_warn(config, &p->shaken.oscillators, least, "on some ground", m);
  return OK;
}

static status plan_grid(maps *p, const node *keys, error *err) {
  if (p->ground.selection.total == 0) return refuse(err, keys, "the maps have no ground; remove the key");
  TRY(map_grid_plan(keys, p->model, &p->ground, &p->grid, err));
  p->grid.layer_count = p->layer_count;
  p->grid.layers = p->layers;
  return OK;
}

static status create(void *self, const observer_setup *setup, error *err) {
  maps *p = self;
  const model *m = setup->model;
  *p = (maps){.model = m, .directory = setup->directory, .ground.problem = &m->problem};
  cut_sides(m->problem.order, &p->ground.subdivision);
  TRY(select_ground(setup->keys, m, &p->ground.selection, &p->above, err));
  TRY(select_both(&m->problem, &p->ground.selection, &p->above, &p->both, err));
  for (int64_t i = 0; i < p->above.count; i++) p->has_air |= p->above.kinds[i] == GROUND_UNDER_AIR;
  p->has_air = comm_reduce_integer(m->problem.ranks, COMM_MAX, p->has_air) > 0;
  p->source_frequency = p->ground.selection.total > 0 && m->faults.count == 0 ? coverage_band(m) : 0;
  if (measures_are_on_maps(setup->config)) TRY(choose_measures(p, setup->config, setup->model, err));
  list_layers(p);
  const node *grid_keys = node_find(setup->keys, "netcdf");
  return grid_keys != NULL ? plan_grid(p, grid_keys, err) : OK;
}

static void request(void *self, requests *all) {
  maps *p = self;
  p->measured = (peak_sides){p->both.count, p->both.items};
  request_term(all, &peak_motion_term, &p->measured);
  if (!has_measures(p)) return;
  request_term(all, &shaking_term, &p->shaken);
  request_term(all, &oscillators_term, &p->shaken);
  request_room(all,
               (double)p->ground.selection.total * shaking_state_size(p->model->problem.order, &p->shaken.oscillators));
}

static void files(const void *self, inventory *list) {
  const maps *p = self;
  inventory_add(list, MAPS_FILE);
  inventory_add(list, MAPS_XDMF);
  if (p == NULL || p->grid.rows > 0) inventory_add(list, MAP_GRID_FILE);
}

static double file_bytes(const maps *p) {
  return submesh_bytes(&p->ground) +
         (double)((size_t)all_layers(p) * sizeof(float) + 3 * sizeof(double)) * (double)submesh_parts(&p->ground);
}

static double bytes(const void *self, double share_left) {
  (void)share_left;
  const maps *p = self;
  return file_bytes(p) + (p->grid.rows > 0 ? map_grid_bytes(&p->grid) : 0);
}

static void sign(const void *self, signature *into) {
  const maps *p = self;
  sign_selection(into, &p->model->mesh, &p->both, "maps");
}

/* What the fluid's side of a face tells the solid's, which may be on another rank. */
typedef struct fluid_peaks {
  global_id ground;
  double frequency, pressure[MAX_PEAK_POINTS];
  bool has_died_down[MAX_PEAK_POINTS];
} fluid_peaks;

/* The layers of this rank's ground, as [layer][side][triangle]. */
typedef struct layer_table {
  float *values;
  int64_t length; /* Of a layer. */
  global_id *keys;
  const motion_left *left;
} layer_table;

static bool has_died_down(const maps *p, const layer_table *s, local_index side, const double *peaks) {
  return motion_has_died_down(places_share_on_side(p->model, s->left, side, peaks));
}

static void add_solid_side(const maps *p, int64_t i, const double *peaks, layer_table *s) {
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
static void add_fluid_side(const maps *p, const fluid_peaks *above, layer_table *s) {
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
static int32_t pack_fluid_side(const maps *p, const layer_table *s, local_index side, const double *peaks,
                               fluid_peaks *out) {
  *out = (fluid_peaks){.frequency = coverage_of_cell(p->model, side / CELL_FACES)};
  for (int k = 0; k < p->ground.subdivision.part_count; k++) {
    out->pressure[k] = peaks[k * PEAKS + PEAK_PRESSURE];
    out->has_died_down[k] = has_died_down(p, s, side, peaks + k * PEAKS);
  }
  return side_across(p->ground.problem, side, &out->ground);
}

static status fill_layers(const maps *p, const double *peaks, layer_table *s, error *err) {
  const comm *ranks = p->ground.problem->ranks;
  const selection *solid = &p->ground.selection;
  s->length = solid->count * p->ground.subdivision.part_count;
  s->values = alloc_array(all_layers(p) * s->length, sizeof *s->values);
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

static status fill_measures(const maps *p, solver *from, const layer_table *s, error *err) {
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

/* By area, of the triangles at which the ground or the sound has not died down. */
static status measure_moving_share(const maps *p, const layer_table *s, double *share, error *err) {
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

static void fill_centers(void *context, int64_t first, int64_t count, void *buffer) {
  const submesh *g = context;
  for (int64_t k = 0; k < count * g->subdivision.part_count; k++) {
    double corners[3][3];
    for (int c = 0; c < 3; c++)
      submesh_position(g, first + k / g->subdivision.part_count, g->subdivision.parts[k % g->subdivision.part_count][c],
                       corners[c]);
    for (int d = 0; d < 3; d++) ((double *)buffer)[3 * k + d] = (corners[0][d] + corners[1][d] + corners[2][d]) / 3;
  }
}

static void lay_out(const maps *p, double time, h5_file *file) {
  h5_set_number(file, "/", "time", time);
  h5_set_number(file, "/", "source_frequency", p->source_frequency);
  submesh_lay_out(&p->ground, file);
  h5_add_dataset(file, "center", h5_table_shape(H5_DOUBLE, submesh_parts(&p->ground), 3), NULL);
  h5_set_text(file, "center", "unit", "m");
  for (const grid_layer *l = p->layers; l < p->layers + p->layer_count; l++) {
    h5_add_dataset(file, l->name, h5_table_shape(H5_FLOAT, submesh_parts(&p->ground), 1), NULL);
    h5_set_text(file, l->name, "unit", l->unit);
  }
  if (has_measures(p)) h5_set_number(file, "/", "damping", p->shaken.oscillators.damping);
  const double band[2] = {0, p->source_frequency > 0 ? p->source_frequency : INFINITY};
  if (p->has_air) h5_set(file, plain_layers[SOUND_LEVEL].name, "band", h5_table_shape(H5_DOUBLE, 2, 1), band);
}

static void print_xdmf(FILE *out, const void *context) {
  const maps *p = context;
  xdmf_begin(out);
  submesh_begin_xdmf(out, "maps", &p->ground, MAPS_FILE);
  for (const grid_layer *l = p->layers; l < p->layers + p->layer_count; l++) {
    const xdmf_dataset values = {MAPS_FILE, l->name, XDMF_FLOAT, submesh_parts(&p->ground), 1};
    xdmf_attribute(out, l->name, XDMF_AT_CELLS, values);
  }
  xdmf_end_grid(out);
  xdmf_end(out);
}

static status fill_file(const maps *p, const layer_table *s, double time, h5_file *file, error *err) {
  const h5_items triangles = submesh_items(&p->ground, p->ground.subdivision.part_count);
  lay_out(p, time, file);
  TRY(h5_reserve(file, err));
  TRY(submesh_write(&p->ground, file, err));
  TRY(h5_write_items_by(file, "center", triangles, (h5_mover){fill_centers, (void *)&p->ground}, err));
  for (int l = 0; l < p->layer_count; l++)
    TRY(h5_write_items(file, p->layers[l].name, triangles, s->values + p->numbers[l] * s->length, err));
  return h5_publish(file, err);
}

static status write_files(const maps *p, const layer_table *s, double time, error *err) {
  const comm *ranks = p->ground.problem->ranks;
  h5_file *file = NULL;
  status st = h5_create_result(ranks, p->directory, MAPS_FILE, SUBMESH_FORMAT_VERSION, file_bytes(p), &file, err);
  if (st == OK) st = fill_file(p, s, time, file, err);
  h5_close(file);
  if (st != OK) return st;
  TRY(output_replace(ranks, p->directory, MAPS_XDMF, print_xdmf, p, err));
  if (p->grid.rows == 0) return OK;
  return comm_agree(ranks, comm_rank(ranks) == 0 ? map_grid_write(p->grid, p->directory, MAPS_FILE, err) : OK, err);
}

static status write_peaks(const maps *p, run_end *end, double *peaks, layer_table *table, error *err) {
  TRY(comm_agree(p->ground.problem->ranks, peaks != NULL ? OK : fail_memory(err), err));
  TRY(peak_motion_read(end->solver, peaks, err));
  TRY(fill_layers(p, peaks, table, err));
  if (has_measures(p)) TRY(fill_measures(p, end->solver, table, err));
  TRY(measure_moving_share(p, table, &end->moving_share, err));
  return write_files(p, table, clock_time(&p->model->clock, observer_elapsed(end->solver)), err);
}

/* A run that stops early writes its maps so far. */
static status finish(void *self, run_end *end, error *err) {
  const maps *p = self;
  if (p->ground.selection.total == 0) return OK;
  double *peaks = alloc_array(p->both.count * MAX_PEAK_POINTS, PEAKS * sizeof *peaks);
  layer_table table = {.left = end->left};
  const status st = write_peaks(p, end, peaks, &table, err);
  free(table.values);
  free(table.keys);
  free(peaks);
  return st;
}

/* Of some periods, evenly chosen, the report shows the RotD50 and its flag. PGV is the peak horizontal velocity. */
static status draw(page_data *page, error *err) {
  const oscillators o = data_oscillators(page);
  int shown[MAX_MAP_MEASURES] = {PGA, PGD, ARIAS, DURATION};
  int count = FIRST_SPECTRAL - 1;
  const int most_periods = (MAX_MAP_MEASURES - count) / 2;
  for (int k = 0; k < o.count; k++) {
    if (!data_keeps(k, o.count, most_periods)) continue;
    shown[count++] = FIRST_SPECTRAL + 2 * k;
    shown[count++] = intensity_count(&o) + k;
  }
  measure_name names[MAX_MAP_MEASURES];
  const char *list[MAX_MAP_MEASURES + 1] = {NULL};
  for (int i = 0; i < count; i++) {
    names[i] = measures_name(&o, shown[i]);
    list[i] = names[i].text;
  }
  return data_add_maps(page, MAPS_FILE, list, err);
}

static void destroy(void *self) {
  maps *p = self;
  selection_free(&p->ground.selection);
  selection_free(&p->above);
  selection_free(&p->both);
}

const observer maps_observer = {
    .key = "maps",
    .timer = "maps",
    .state_bytes = sizeof(maps),
    .is_wanted = is_wanted,
    .create = create,
    .request = request,
    .files = files,
    .bytes = bytes,
    .signed_as = &of_selections,
    .sign = sign,
    .finish = finish,
    .draw = draw,
    .destroy = destroy,
};
