/* Maps of the peaks and intensity measures on the ground, and of the pressure just above it: maps.h5, maps.xdmf for
 * ParaView, and maps.nc. */
#include "folder/output_file.h"
#include "observers/map_grid.h"
#include "observers/map_layers.h"
#include "observers/observer.h"
#include "observers/selections.h"
#include "plan/coverage.h"
#include "report/responses.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>

#define MAPS_FILE "maps.h5"
#define MAPS_XDMF "maps.xdmf"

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
  mapped_ground mapped;
  const char *directory;
  peak_sides measured; /* Those of `both`. */
  bool has_air;

  /* The layers that are written, and the number of each among all. */
  int layer_count, numbers[LAYERS + MAX_MEASURES];
  grid_layer layers[LAYERS + MAX_MEASURES];
  even_grid grid; /* It has no rows unless it is asked for. */
} maps;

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
  if ((layer == RESOLVED || layer == SOUND_RESOLVED) && p->mapped.source_frequency == 0) return false;
  if (layer == SOUND_LEVEL) return p->has_air;
  return layer < PEAK_PRESSURE || layer >= FREQUENCY || p->mapped.above.total > 0;
}

static void list_layers(maps *p) {
  for (int l = 0; l < map_layer_count(&p->mapped); l++) {
    if (!has_layer(p, l)) continue;
    p->numbers[p->layer_count] = l;
    grid_layer *own = &p->layers[p->layer_count++];
    if (l < LAYERS) {
      *own = plain_layers[l];
      continue;
    }
    const measure_name name = measures_name(&p->mapped.shaken.oscillators, l - LAYERS);
    text_append(own->name, sizeof own->name, "%s", name.text);
    own->unit = name.unit;
  }
}

/* They follow all that any ground resolves. Where a box is much finer than it was asked to be, the waves are not. */
static status choose_measures(mapped_ground *p, const node *config, model *m, error *err) {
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
  if (p->mapped.ground.selection.total == 0) return refuse(err, keys, "the maps have no ground; remove the key");
  TRY(map_grid_plan(keys, p->mapped.model, &p->mapped.ground, &p->grid, err));
  p->grid.layer_count = p->layer_count;
  p->grid.layers = p->layers;
  return OK;
}

static status create(void *self, const observer_setup *setup, error *err) {
  maps *p = self;
  const model *m = setup->model;
  *p = (maps){.mapped = {.model = m, .ground.problem = &m->problem}, .directory = setup->directory};
  mapped_ground *g = &p->mapped;
  cut_sides(m->problem.order, &g->ground.subdivision);
  TRY(select_ground(setup->keys, m, &g->ground.selection, &g->above, err));
  TRY(select_both(&m->problem, &g->ground.selection, &g->above, &g->both, err));
  for (int64_t i = 0; i < g->above.count; i++) p->has_air |= g->above.kinds[i] == GROUND_UNDER_AIR;
  p->has_air = comm_reduce_integer(m->problem.ranks, COMM_MAX, p->has_air) > 0;
  g->source_frequency = g->ground.selection.total > 0 && m->faults.count == 0 ? m->points.summed_band : 0;
  if (measures_are_on_maps(setup->config)) TRY(choose_measures(g, setup->config, setup->model, err));
  list_layers(p);
  const node *grid_keys = node_find(setup->keys, "netcdf");
  return grid_keys != NULL ? plan_grid(p, grid_keys, err) : OK;
}

static void request(void *self, requests *all) {
  maps *p = self;
  const mapped_ground *g = &p->mapped;
  p->measured = (peak_sides){g->both.count, g->both.items};
  request_term(all, &peak_motion_term, &p->measured);
  if (!map_has_measures(g)) return;
  request_term(all, &shaking_term, &g->shaken);
  request_term(all, &oscillators_term, &g->shaken);
  request_room(all,
               (double)g->ground.selection.total * shaking_state_size(g->model->problem.order, &g->shaken.oscillators));
}

static void files(const void *self, inventory *list) {
  const maps *p = self;
  inventory_add(list, MAPS_FILE);
  inventory_add(list, MAPS_XDMF);
  if (p == NULL || p->grid.rows > 0) inventory_add(list, MAP_GRID_FILE);
}

static double file_bytes(const maps *p) {
  return submesh_bytes(&p->mapped.ground) +
         (double)((size_t)map_layer_count(&p->mapped) * sizeof(float) + 3 * sizeof(double)) *
             (double)submesh_parts(&p->mapped.ground);
}

static double bytes(const void *self, double share_left) {
  (void)share_left;
  const maps *p = self;
  return file_bytes(p) + (p->grid.rows > 0 ? map_grid_bytes(&p->grid) : 0);
}

static void sign(const void *self, signature *into) {
  const maps *p = self;
  sign_selection(into, &p->mapped.model->mesh, &p->mapped.both, "maps");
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
  const mapped_ground *g = &p->mapped;
  h5_set_number(file, "/", "time", time);
  h5_set_number(file, "/", "source_frequency", g->source_frequency);
  submesh_lay_out(&g->ground, file);
  h5_add_dataset(file, "center", h5_table_shape(H5_DOUBLE, submesh_parts(&g->ground), 3), NULL);
  h5_set_text(file, "center", "unit", "m");
  for (const grid_layer *l = p->layers; l < p->layers + p->layer_count; l++) {
    h5_add_dataset(file, l->name, h5_table_shape(H5_FLOAT, submesh_parts(&g->ground), 1), NULL);
    h5_set_text(file, l->name, "unit", l->unit);
  }
  if (map_has_measures(g)) h5_set_number(file, "/", "damping", g->shaken.oscillators.damping);
  const double band[2] = {0, g->source_frequency > 0 ? g->source_frequency : INFINITY};
  if (p->has_air) h5_set(file, plain_layers[SOUND_LEVEL].name, "band", h5_table_shape(H5_DOUBLE, 2, 1), band);
}

static void print_xdmf(FILE *out, const void *context) {
  const maps *p = context;
  xdmf_begin(out);
  submesh_begin_xdmf(out, "maps", &p->mapped.ground, MAPS_FILE);
  for (const grid_layer *l = p->layers; l < p->layers + p->layer_count; l++) {
    const xdmf_dataset values = {MAPS_FILE, l->name, XDMF_FLOAT, submesh_parts(&p->mapped.ground), 1};
    xdmf_attribute(out, l->name, XDMF_AT_CELLS, values);
  }
  xdmf_end_grid(out);
  xdmf_end(out);
}

static status fill_file(const maps *p, const map_layers *s, double time, h5_file *file, error *err) {
  const mapped_ground *g = &p->mapped;
  const h5_items triangles = submesh_items(&g->ground, g->ground.subdivision.part_count);
  lay_out(p, time, file);
  TRY(h5_reserve(file, err));
  TRY(submesh_write(&g->ground, file, err));
  TRY(h5_write_items_by(file, "center", triangles, (h5_mover){fill_centers, (void *)&g->ground}, err));
  for (int l = 0; l < p->layer_count; l++)
    TRY(h5_write_items(file, p->layers[l].name, triangles, s->values + p->numbers[l] * s->length, err));
  return h5_publish(file, err);
}

static status write_files(const maps *p, const map_layers *s, double time, error *err) {
  const comm *ranks = p->mapped.ground.problem->ranks;
  h5_file *file = NULL;
  status st = h5_create_result(ranks, p->directory, MAPS_FILE, SUBMESH_FORMAT_VERSION, file_bytes(p), &file, err);
  if (st == OK) st = fill_file(p, s, time, file, err);
  h5_close(file);
  if (st != OK) return st;
  TRY(output_replace(ranks, p->directory, MAPS_XDMF, print_xdmf, p, err));
  if (p->grid.rows == 0) return OK;
  return comm_agree(ranks, comm_rank(ranks) == 0 ? map_grid_write(p->grid, p->directory, MAPS_FILE, err) : OK, err);
}

/* A run that stops early writes its maps so far. */
static status finish(void *self, run_end *end, error *err) {
  const maps *p = self;
  if (p->mapped.ground.selection.total == 0) return OK;
  map_layers table = {0};
  status st = map_layers_read(&p->mapped, end->solver, end->left, &table, err);
  if (st == OK) end->moving_share = table.moving_share;
  if (st == OK) st = write_files(p, &table, clock_time(&p->mapped.model->clock, observer_elapsed(end->solver)), err);
  free(table.values);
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
  selection_free(&p->mapped.ground.selection);
  selection_free(&p->mapped.above);
  selection_free(&p->mapped.both);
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
