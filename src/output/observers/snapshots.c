/* Snapshots of the volume, and of surfaces. Each of the two is a *series*, named after its key: NAME/mesh.h5 has the
 * submesh, NAME/000000.h5 and so on one time each, and NAME.xdmf lists them. A file is never changed, only replaced
 * whole, and the list names none that is not there. None depends on the number of ranks. */
#include "base/alloc.h"
#include "folder/folder.h"
#include "folder/output_file.h"
#include "hdf5/h5_writer.h"
#include "observers/observer.h"
#include "observers/selections.h"
#include "observers/variables.h"
#include "submesh/submesh.h"
#include "text/path.h"
#include "text/text.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_INTERVALS = 100000, DIGITS = OUTPUT_SNAPSHOT_DIGITS, FILE_OVERHEAD = 8192 };

/* The list is rewritten when it has grown by one part in this many, so that a long series does not take quadratic time.
 */
enum { LIST_GROWTH = 64 };

typedef struct series {
  const char *name, *directory;
  const model *model;
  double interval; /* The first snapshot is at t = 0. */
  submesh submesh;
  variables variables;
  local_index *cells; /* These three are the sampler's. */
  uint8_t *faces;
  double barycentric[MAX_SUBDIVISION_POINTS * CELL_FACES][4];
  h5_writer *writer; /* Of the snapshot after those that are written, if any. */
  int64_t written, listed;
} series;

typedef struct file_name {
  char text[48];
} file_name;

static file_name named(const char *name, const char *ending) {
  file_name n = {""};
  text_append(n.text, sizeof n.text, "%s%s", name, ending);
  return n;
}

static file_name snapshot_name(const series *s, int64_t sample) {
  file_name n = {""};
  text_append(n.text, sizeof n.text, "%s/%0*" PRId64 ".h5", s->name, DIGITS, sample);
  return n;
}

static h5_shape shape_of(const series *s, const variable *v) {
  return h5_table_shape(H5_FLOAT, submesh_points(&s->submesh), v->components);
}

static status read_interval(const node *interval, model *m, series *s, error *err) {
  s->interval = interval->number;
  const double intervals = m->clock.end_time / s->interval;
  if (intervals < 1) warn_with(&m->warnings, node_error, interval, "is over end_time, so only t = 0 is written");
  if (intervals <= MAX_INTERVALS) return OK;
  return refuse(err, interval, "gives %.3g snapshots up to end_time, over the limit of %d; make it %.3g s or more",
                intervals, MAX_INTERVALS, 1.01 * m->clock.end_time / MAX_INTERVALS);
}

static status place_points(series *s, error *err) {
  const selection *chosen = &s->submesh.selection;
  const subdivision *l = &s->submesh.subdivision;
  s->cells = alloc_array(chosen->count, sizeof *s->cells);
  s->faces = alloc_array(chosen->count, sizeof *s->faces);
  s->writer = h5_writer_create();
  if (s->cells == NULL || s->faces == NULL || s->writer == NULL) return fail_memory(err);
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
static status create_series(series *s, const observer_setup *setup, int corners, error *err) {
  const node *keys = setup->keys;
  model *m = setup->model;
  s->name = keys->key;
  s->directory = setup->directory;
  s->model = m;
  s->submesh.problem = &m->problem;
  subdivision_make(corners, (int)config_number(keys, "subdivisions"), &s->submesh.subdivision);
  TRY(read_interval(node_find(keys, "interval"), m, s, err));
  TRY(variables_read(node_find(keys, "variables"), &s->variables, err));
  TRY((corners == 4 ? select_cells : select_surfaces)(keys, m, &s->submesh.selection, err));
  return comm_agree(m->problem.ranks, place_points(s, err), err);
}

static status create_volume(void *self, const observer_setup *setup, error *err) {
  return create_series(self, setup, 4, err);
}

static status create_surface(void *self, const observer_setup *setup, error *err) {
  return create_series(self, setup, 3, err);
}

static void list_files(const char *name, inventory *list) {
  inventory_add(list, named(name, ".xdmf").text);
  inventory_add(list, named(name, "/").text);
  inventory_add(list, named(name, "/mesh.h5").text);
  inventory_add(list, named(name, "/*.h5").text);
}

static void volume_files(const void *self, inventory *list) {
  (void)self;
  list_files("volume", list);
}

static void surface_files(const void *self, inventory *list) {
  (void)self;
  list_files("surface", list);
}

static point_sampler sampler_of(const series *s) {
  const bool of_sides = s->submesh.selection.of_sides;
  return (point_sampler){.start = s->model->clock.lead,
                         .interval = s->interval,
                         .cell_count = s->submesh.selection.count,
                         .cells = s->cells,
                         .pattern = of_sides ? s->faces : NULL,
                         .pattern_count = of_sides ? CELL_FACES : 1,
                         .points = s->submesh.subdivision.point_count,
                         .barycentric = s->barycentric,
                         .column_count = s->variables.column_count,
                         .columns = s->variables.columns};
}

static double snapshot_bytes(const series *s) {
  return (double)submesh_points(&s->submesh) * s->variables.column_count * sizeof(float) + FILE_OVERHEAD;
}

static double bytes(const void *self, double share_left) {
  const series *s = self;
  const double snapshots = (double)samples_up_to(s->interval, s->model->clock.end_time);
  return share_left * (submesh_bytes(&s->submesh) + snapshots * snapshot_bytes(s));
}

static void sign(const void *self, signature *into) {
  const series *s = self;
  sign_selection(into, &s->model->mesh, &s->submesh.selection, s->name);
  if (comm_rank(s->model->problem.ranks) != 0) return;
  signer common = signer_of(into, SIGNER_COMMON);
  sign_text(&common, s->name);
  sign_word(&common, s->submesh.subdivision.point_count);
  sign_size(&common, s->interval);
  for (int c = 0; c < s->variables.column_count; c++) sign_vector(&common, s->variables.columns[c], COMPONENTS);
}

static int64_t snapshots_before(const series *s, int64_t tick) {
  const point_sampler own = sampler_of(s);
  return sampler_samples_before(&own, tick, s->model->clusters.dt);
}

static void print_list(FILE *out, const void *context) {
  const series *s = context;
  xdmf_begin(out);
  xdmf_begin_series(out, s->name);
  for (int64_t sample = 0; sample < s->written; sample++) {
    submesh_begin_xdmf(out, s->name, &s->submesh, named(s->name, "/mesh.h5").text);
    xdmf_time(out, (double)sample * s->interval);
    const file_name snapshot = snapshot_name(s, sample);
    for (const variable *v = s->variables.items; v < s->variables.items + s->variables.count; v++) {
      const xdmf_dataset values = {snapshot.text, v->name, XDMF_FLOAT, submesh_points(&s->submesh), v->components};
      xdmf_attribute(out, v->name, XDMF_AT_POINTS, values);
    }
    xdmf_end_grid(out);
  }
  xdmf_end_grid(out);
  xdmf_end(out);
}

static status write_list(series *s, error *err) {
  s->listed = s->written;
  return output_replace(s->submesh.problem->ranks, s->directory, named(s->name, ".xdmf").text, print_list, s, err);
}

static status find_snapshot(const series *s, int64_t sample, error *err) {
  const file_path path = path_in(s->directory, snapshot_name(s, sample).text);
  h5_file *file = NULL;
  const status st = h5_open(NULL, path.text, false, &file, err);
  h5_close(file);
  if (st != BAD_INPUT) return st;
  return fail_at(err, st, path.text, 0,
                 "this snapshot is missing or cut short; put it back, or run again without --restart");
}

static status resume(void *self, solver *unused, const checkpoint_header *from, error *err) {
  (void)unused;
  const series *s = self;
  const int64_t kept = snapshots_before(s, from->tick);
  const comm *ranks = s->submesh.problem->ranks;
  status st = OK;
  for (int64_t sample = 0; sample < kept && st == OK && comm_rank(ranks) == 0; sample++)
    st = find_snapshot(s, sample, err);
  return comm_agree(ranks, st, err);
}

/* A snapshot that is still to be written, or the draft of any. */
static bool is_stale(const series *s, const char *entry) {
  const bool is_draft = entry[0] == '.';
  const char *name = entry + is_draft;
  if (strspn(name, "0123456789") != DIGITS || strncmp(name + DIGITS, ".h5", 3) != 0) return false;
  return is_draft || (name[DIGITS + 3] == '\0' && strtoll(name, NULL, 10) >= s->written);
}

static status clear_folder(const series *s, error *err) {
  const file_path path = path_in(s->directory, s->name);
  TRY(output_make_folder(path.text, err));
  DIR *folder = opendir(path.text);
  if (folder == NULL) return output_fail(path.text, err);
  status st = OK;
  for (const struct dirent *e; st == OK && (e = readdir(folder)) != NULL;) {
    if (is_stale(s, e->d_name) && unlinkat(dirfd(folder), e->d_name, 0) != 0)
      st = fail_at(err, FAILED, path.text, 0, "cannot remove %s: %s", e->d_name, strerror(errno));
  }
  closedir(folder);
  return st;
}

static status create_file(const series *s, file_name name, double size, h5_file **out, error *err) {
  return h5_create_result(s->submesh.problem->ranks, s->directory, name.text, SUBMESH_FORMAT_VERSION, size, out, err);
}

static status fill_mesh(const series *s, h5_file *file, error *err) {
  submesh_lay_out(&s->submesh, file);
  TRY(h5_reserve(file, err));
  TRY(submesh_write(&s->submesh, file, err));
  return h5_publish(file, err);
}

static status write_mesh(const series *s, error *err) {
  h5_file *file = NULL;
  status st = create_file(s, named(s->name, "/mesh.h5"), submesh_bytes(&s->submesh), &file, err);
  if (st == OK) st = fill_mesh(s, file, err);
  h5_close(file);
  return st;
}

/* Snapshots from the tick's time on are removed. */
static status start(void *self, int64_t tick, error *err) {
  series *s = self;
  const comm *ranks = s->submesh.problem->ranks;
  s->written = snapshots_before(s, tick);
  TRY(write_list(s, err));
  TRY(comm_agree(ranks, comm_rank(ranks) == 0 ? clear_folder(s, err) : OK, err));
  return write_mesh(s, err);
}

/* The values of one variable, as the solver gives them: a whole column after another. */
typedef struct sampled {
  const float *columns;
  int components, points;
  int64_t column_length;
} sampled;

static void interleave(void *context, int64_t first, int64_t count, void *buffer) {
  const sampled *s = context;
  float *value = buffer;
  for (int64_t p = first * s->points; p < (first + count) * s->points; p++) {
    for (int c = 0; c < s->components; c++) *value++ = s->columns[c * s->column_length + p];
  }
}

static status finish_snapshot(series *s, error *err) {
  if (!h5_writer_has_file(s->writer)) return OK;
  TRY(h5_writer_finish(s->writer, err));
  s->written++;
  return s->written - s->listed > s->listed / LIST_GROWTH ? write_list(s, err) : OK;
}

static status fill_snapshot(series *s, int64_t sample, const float *values, h5_file *file, error *err) {
  const variable *begin = s->variables.items;
  const variable *end = begin + s->variables.count;
  h5_set_number(file, "/", "time", (double)sample * s->interval);
  for (const variable *v = begin; v < end; v++) {
    h5_add_dataset(file, v->name, shape_of(s, v), NULL);
    h5_set_text(file, v->name, "unit", v->unit);
  }
  TRY(h5_reserve(file, err));
  const int points = s->submesh.subdivision.point_count;
  const int64_t length = s->submesh.selection.count * points;
  for (const variable *v = begin; v < end; v++) {
    sampled own = {length > 0 ? values + v->first * length : NULL, v->components, points, length};
    TRY(h5_writer_take(s->writer, file, v->name, submesh_items(&s->submesh, points), (h5_mover){interleave, &own},
                       err));
  }
  return OK;
}

/* Waits for the snapshot before, and begins to write this one while the run goes on. */
static status take(void *self, int64_t sample, const float *values, error *err) {
  series *s = self;
  TRY(finish_snapshot(s, err));
  h5_file *file = NULL;
  status st = create_file(s, snapshot_name(s, sample), snapshot_bytes(s), &file, err);
  if (st == OK) st = fill_snapshot(s, sample, values, file, err);
  if (st == OK) {
    h5_writer_start(s->writer, file);
  } else {
    h5_close(file);
  }
  return st;
}

static void request(void *self, requests *all) {
  point_sampler wanted = sampler_of(self);
  wanted.take = take;
  wanted.context = self;
  request_sampler(all, wanted);
}

/* Gives that snapshot its name, if all ranks have written it. */
static status poll(void *self, error *err) {
  series *s = self;
  if (!h5_writer_has_file(s->writer)) return OK;
  const bool is_busy = comm_reduce_integer(s->submesh.problem->ranks, COMM_MAX, h5_writer_is_busy(s->writer)) > 0;
  return is_busy ? OK : finish_snapshot(s, err);
}

static status flush(void *self, error *err) {
  series *s = self;
  TRY(finish_snapshot(s, err));
  return s->written > s->listed ? write_list(s, err) : OK;
}

static void destroy(void *self) {
  series *s = self;
  h5_writer_destroy(s->writer);
  selection_free(&s->submesh.selection);
  free(s->cells);
  free(s->faces);
}

#define SERIES_CALLS                                                                                                   \
  .timer = "snapshots", .state_bytes = sizeof(series), .request = request, .bytes = bytes,                             \
  .signed_as = &of_selections, .sign = sign, .resume = resume, .start = start, .poll = poll, .flush = flush,           \
  .destroy = destroy

const observer volume_observer = {.key = "volume", .create = create_volume, .files = volume_files, SERIES_CALLS};
const observer surface_observer = {.key = "surface", .create = create_surface, .files = surface_files, SERIES_CALLS};
