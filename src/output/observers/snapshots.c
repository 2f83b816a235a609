/* Snapshots of the volume, and of surfaces. Each of the two is a series, named after its key, whose values the solver
 * samples at the multiples of an interval. */
#include "base/alloc.h"
#include "observers/selections.h"
#include "observers/series.h"
#include "physics/displacement.h"

#include <stdlib.h>
#include <string.h>

typedef struct snapshots {
  series series;
  const model *model;
  double interval; /* The first snapshot is at t = 0. */
  variables variables;
  local_index *cells; /* These three are the sampler's. */
  uint8_t *faces;
  double barycentric[MAX_SUBDIVISION_POINTS * CELL_FACES][4];
} snapshots;

static status read_interval(const node *interval, model *m, snapshots *s, error *err) {
  s->interval = interval->number;
  if (s->interval > m->clock.end_time)
    warn_with(&m->warnings, node_error, interval, "is over end_time, so only t = 0 is written");
  return series_check_interval(interval, m, err);
}

static status place_points(snapshots *s, error *err) {
  const selection *chosen = &s->series.submesh.selection;
  const subdivision *l = &s->series.submesh.subdivision;
  s->cells = alloc_array(chosen->count, sizeof *s->cells);
  s->faces = alloc_array(chosen->count, sizeof *s->faces);
  if (s->cells == NULL || s->faces == NULL) return fail_memory(err);
  for (int64_t i = 0; i < chosen->count; i++) {
    s->cells[i] = selection_cell(chosen, i);
    s->faces[i] = (uint8_t)(chosen->items[i] % CELL_FACES);
  }
  if (!chosen->of_sides) memcpy(s->barycentric, l->weights, sizeof l->weights);
  for (int k = 0; chosen->of_sides && k < CELL_FACES * l->point_count; k++)
    submesh_face_weights(k / l->point_count, l->weights[k % l->point_count], s->barycentric[k]);
  return OK;
}

/* `corners` is 4 for cells, and 3 for sides. */
static status create(snapshots *s, const observer_setup *setup, int corners, error *err) {
  const node *keys = setup->keys;
  model *m = setup->model;
  s->model = m;
  TRY(series_create(&s->series, setup, corners, err));
  TRY(read_interval(node_find(keys, "interval"), m, s, err));
  TRY(variables_read(node_find(keys, "variables"), &s->variables, err));
  s->series.variables = s->variables.items;
  s->series.variable_count = s->variables.count;
  TRY((corners == 4 ? select_cells : select_surfaces)(keys, m, &s->series.submesh.selection, err));
  return comm_agree(m->problem.ranks, place_points(s, err), err);
}

static status create_volume(void *self, const observer_setup *setup, error *err) { return create(self, setup, 4, err); }

static status create_surface(void *self, const observer_setup *setup, error *err) {
  return create(self, setup, 3, err);
}

static void volume_files(const void *self, inventory *list) {
  (void)self;
  series_files("volume", list);
}

static void surface_files(const void *self, inventory *list) {
  (void)self;
  series_files("surface", list);
}

static point_sampler sampler_of(const snapshots *s) {
  const submesh *g = &s->series.submesh;
  const bool of_sides = g->selection.of_sides;
  return (point_sampler){.start = s->model->clock.lead,
                         .interval = s->interval,
                         .cell_count = g->selection.count,
                         .cells = s->cells,
                         .pattern = of_sides ? s->faces : NULL,
                         .pattern_count = of_sides ? CELL_FACES : 1,
                         .points = g->subdivision.point_count,
                         .barycentric = s->barycentric,
                         .column_count = s->variables.column_count,
                         .columns = s->variables.columns,
                         .integral_columns = s->variables.has_displacement ? s->variables.integral_columns : NULL};
}

static double bytes(const void *self, double share_left) {
  const snapshots *s = self;
  const submesh *g = &s->series.submesh;
  const int64_t count = samples_up_to(s->interval, s->model->clock.end_time);
  const double movie = g->selection.of_sides ? data_movie_bytes(submesh_parts(g), count) : 0;
  return share_left * series_bytes(&s->series, (double)count) + movie;
}

static void sign(const void *self, signature *into) {
  const snapshots *s = self;
  sign_selection(into, &s->model->mesh, &s->series.submesh.selection, s->series.name);
  if (comm_rank(s->model->problem.ranks) != 0) return;
  signer common = signer_of(into, SIGNER_COMMON);
  sign_text(&common, s->series.name);
  sign_word(&common, s->series.submesh.subdivision.point_count);
  sign_size(&common, s->interval);
  for (int c = 0; c < s->variables.column_count; c++) sign_vector(&common, s->variables.columns[c], COMPONENTS);
}

/* Snapshots from the checkpoint's time on are written again. */
static status resume(void *self, solver *unused, const checkpoint_header *from, error *err) {
  (void)unused;
  snapshots *s = self;
  if (s->variables.has_displacement && from->version == 1)
    return fail(err, BAD_INPUT,
                "the checkpoint has no displacement for output.%s; take that variable off its list, or run again "
                "without --restart",
                s->series.name);
  const point_sampler own = sampler_of(s);
  return series_resume(&s->series, sampler_samples_before(&own, from->tick, s->model->clusters.dt), err);
}

static status start(void *self, int64_t tick, error *err) {
  (void)tick;
  return series_start(&((snapshots *)self)->series, err);
}

static status take(void *self, int64_t sample, const float *values, error *err) {
  snapshots *s = self;
  return series_add(&s->series, (double)sample * s->interval, values, err);
}

static void request(void *self, requests *all) {
  const snapshots *s = self;
  if (s->variables.has_displacement)
    request_room(all, (double)s->series.submesh.selection.total * displacement_state_size(s->model->problem.order));
  point_sampler wanted = sampler_of(s);
  wanted.take = take;
  wanted.context = self;
  request_sampler(all, wanted);
}

static status poll(void *self, error *err) { return series_poll(&((snapshots *)self)->series, err); }
static status flush(void *self, error *err) { return series_flush(&((snapshots *)self)->series, err); }

static status draw_surface(page_data *page, error *err) { return data_add_movie(page, "surface", err); }

static void destroy(void *self) {
  snapshots *s = self;
  series_free(&s->series);
  free(s->cells);
  free(s->faces);
}

#define SNAPSHOT_CALLS                                                                                                 \
  .timer = "snapshots", .state_bytes = sizeof(snapshots), .request = request, .bytes = bytes,                          \
  .signed_as = &of_selections, .sign = sign, .resume = resume, .start = start, .poll = poll, .flush = flush,           \
  .destroy = destroy

const observer volume_observer = {.key = "volume", .create = create_volume, .files = volume_files, SNAPSHOT_CALLS};
const observer surface_observer = {
    .key = "surface", .create = create_surface, .files = surface_files, .draw = draw_surface, SNAPSHOT_CALLS};
