#include "observers/series.h"

#include "base/alloc.h"
#include "folder/folder.h"
#include "folder/output_file.h"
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

status series_create(series *s, const observer_setup *setup, int corners, error *err) {
  s->name = setup->keys->key;
  s->directory = setup->directory;
  s->submesh.problem = &setup->model->problem;
  subdivision_make(corners, (int)config_number(setup->keys, "subdivisions"), &s->submesh.subdivision);
  s->writer = h5_writer_create();
  return comm_agree(s->submesh.problem->ranks, s->writer != NULL ? OK : fail_memory(err), err);
}

status series_check_interval(const node *interval, const model *m, error *err) {
  const double intervals = m->clock.end_time / interval->number;
  if (intervals <= MAX_INTERVALS) return OK;
  return refuse(err, interval, "gives %.3g snapshots up to end_time, over the limit of %d; make it %.3g s or more",
                intervals, MAX_INTERVALS, 1.01 * m->clock.end_time / MAX_INTERVALS);
}

void series_files(const char *name, inventory *list) {
  inventory_add(list, named(name, ".xdmf").text);
  inventory_add(list, named(name, "/").text);
  inventory_add(list, named(name, "/mesh.h5").text);
  inventory_add(list, named(name, "/*.h5").text);
}

static double snapshot_bytes(const series *s) {
  int columns = 0;
  for (int i = 0; i < s->variable_count; i++) columns += s->variables[i].components;
  return (double)submesh_points(&s->submesh) * columns * sizeof(float) + FILE_OVERHEAD;
}

double series_bytes(const series *s, double snapshots) {
  return submesh_bytes(&s->submesh) + snapshots * snapshot_bytes(s);
}

static void print_list(FILE *out, const void *context) {
  const series *s = context;
  xdmf_begin(out);
  xdmf_begin_series(out, s->name);
  for (int64_t sample = 0; sample < s->written; sample++) {
    submesh_begin_xdmf(out, s->name, &s->submesh, named(s->name, "/mesh.h5").text);
    xdmf_time(out, s->times[sample]);
    const file_name snapshot = snapshot_name(s, sample);
    for (const variable *v = s->variables; v < s->variables + s->variable_count; v++) {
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

static status note_time(series *s, int64_t sample, double time, error *err) {
  double *times = alloc_grow(s->times, &s->time_capacity, sample + 1, sizeof *times);
  if (times == NULL) return fail_memory(err);
  s->times = times;
  times[sample] = time;
  return OK;
}

static status find_snapshot(series *s, int64_t sample, error *err) {
  const file_path path = path_in(s->directory, snapshot_name(s, sample).text);
  h5_file *file = NULL;
  status st = h5_open(NULL, path.text, false, &file, err);
  if (st == OK) st = note_time(s, sample, h5_get_number(file, "/", "time"), err);
  if (st == OK) st = h5_check(file, err);
  h5_close(file);
  if (st != BAD_INPUT) return st;
  return fail_at(err, st, path.text, 0,
                 "this snapshot is missing or cut short; put it back, or run again without --restart");
}

status series_resume(series *s, int64_t kept, error *err) {
  const comm *ranks = s->submesh.problem->ranks;
  s->written = kept;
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

status series_start(series *s, error *err) {
  const comm *ranks = s->submesh.problem->ranks;
  TRY(write_list(s, err));
  TRY(comm_agree(ranks, comm_rank(ranks) == 0 ? clear_folder(s, err) : OK, err));
  return write_mesh(s, err);
}

/* The values of one variable: a whole column after another. */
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

static status fill_snapshot(series *s, double time, const float *values, h5_file *file, error *err) {
  const variable *begin = s->variables;
  const variable *end = begin + s->variable_count;
  h5_set_number(file, "/", "time", time);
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

status series_add(series *s, double time, const float *values, error *err) {
  const comm *ranks = s->submesh.problem->ranks;
  TRY(finish_snapshot(s, err));
  TRY(comm_agree(ranks, comm_rank(ranks) == 0 ? note_time(s, s->written, time, err) : OK, err));
  h5_file *file = NULL;
  status st = create_file(s, snapshot_name(s, s->written), snapshot_bytes(s), &file, err);
  if (st == OK) st = fill_snapshot(s, time, values, file, err);
  if (st == OK) {
    h5_writer_start(s->writer, file);
  } else {
    h5_close(file);
  }
  return st;
}

/* Gives the last snapshot its name, if all ranks have written it. */
status series_poll(series *s, error *err) {
  if (!h5_writer_has_file(s->writer)) return OK;
  const bool is_busy = comm_reduce_integer(s->submesh.problem->ranks, COMM_MAX, h5_writer_is_busy(s->writer)) > 0;
  return is_busy ? OK : finish_snapshot(s, err);
}

status series_flush(series *s, error *err) {
  TRY(finish_snapshot(s, err));
  return s->written > s->listed ? write_list(s, err) : OK;
}

void series_free(series *s) {
  h5_writer_destroy(s->writer);
  selection_free(&s->submesh.selection);
  free(s->times);
}
