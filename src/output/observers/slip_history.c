#include "observers/slip_history.h"

#include "base/alloc.h"
#include "folder/output_file.h"

#include <stdlib.h>

enum { VERSION = 1 };

typedef struct header {
  int64_t version, faces;
} header;

typedef struct face_slip {
  global_id row;
  float slip[2];
} face_slip;

static bool is_writer(const slip_history *h) { return comm_rank(h->model->problem.ranks) == 0; }

static file_path path_of(const slip_history *h) { return path_in(h->directory, h->name); }

static int64_t offset_of(const slip_history *h, int64_t time, int64_t face) {
  return (int64_t)sizeof(header) + (time * h->faces->total + face) * (int64_t)sizeof(float[2]);
}

double slip_history_bytes(const slip_history *h, double times) {
  return output_file_bytes(times * (double)h->faces->total * sizeof(float[2]));
}

static status check_file(const slip_history *h, error *err) {
  FILE *file = fopen(path_of(h).text, "rb");
  header found = {0};
  const bool is_whole = file != NULL && fread(&found, sizeof found, 1, file) == 1 && found.version == VERSION &&
                        found.faces == h->faces->total && fseeko(file, 0, SEEK_END) == 0 &&
                        ftello(file) >= offset_of(h, h->times, 0);
  if (file != NULL) fclose(file);
  return is_whole ? OK : output_refuse_short(path_of(h).text, err);
}

status slip_history_check(const slip_history *h, error *err) {
  return comm_agree(h->model->problem.ranks, is_writer(h) ? check_file(h, err) : OK, err);
}

static status write_file(const slip_history *h, const char *mode, const void *data, size_t bytes, error *err) {
  const file_path path = path_of(h);
  FILE *file = NULL;
  TRY(output_file_open(path.text, mode, &file, err));
  fwrite(data, 1, bytes, file);
  return output_file_close(file, path.text, err);
}

static status start_file(const slip_history *h, error *err) {
  if (h->times > 0) return output_cut(path_of(h).text, offset_of(h, h->times, 0), err);
  return write_file(h, "wx", &(header){VERSION, h->faces->total}, sizeof(header), err);
}

status slip_history_start(const slip_history *h, error *err) {
  return comm_agree(h->model->problem.ranks, is_writer(h) ? start_file(h, err) : OK, err);
}

static void average(const slip_history *h, const face_group *g, const double *slip, face_slip *own) {
  const face_rule *rule = &h->model->faults.rule;
  for (int64_t face = 0; face < g->count; face++) {
    const int64_t item = selection_find(h->faces, g->sides[face][0]);
    if (item < 0) continue;
    own[item].row = h->faces->rows[item];
    for (int c = 0; c < 2; c++) own[item].slip[c] = (float)face_rule_mean(rule, slip + (2 * face + c) * rule->count);
  }
}

static status append(const slip_history *h, const comm_received *all, error *err) {
  float(*slip)[2] = alloc_array(all->count, sizeof *slip);
  if (slip == NULL) return fail_memory(err);
  const face_slip *faces = all->items;
  for (int64_t i = 0; i < all->count; i++) memcpy(slip[faces[i].row], faces[i].slip, sizeof *slip);
  const status st = write_file(h, "a", slip, (size_t)all->count * sizeof *slip, err);
  free(slip);
  return st;
}

status slip_history_add(slip_history *h, solver *s, error *err) {
  const model *m = h->model;
  const comm *ranks = m->problem.ranks;
  double *slip = alloc_array(2 * model_faults_own_faces(m) * m->faults.rule.count, sizeof *slip);
  face_slip *own = alloc_array(h->faces->count, sizeof *own);
  comm_received all = {0};
  status st = comm_agree(ranks, slip != NULL && own != NULL ? OK : fail_memory(err), err);
  for (int n = 0; n < model_faults_group_count(m) && st == OK; n++) {
    st = solver_read_faces(s, &m->faults.groups[n], "slip", slip, err);
    if (st == OK) average(h, &m->faults.groups[n], slip, own);
  }
  if (st == OK) st = comm_gather(ranks, own, h->faces->count, sizeof *own, &all, err);
  if (st == OK) st = comm_agree(ranks, is_writer(h) ? append(h, &all, err) : OK, err);
  h->times++;
  comm_received_free(&all);
  free(slip);
  free(own);
  return st;
}

bool slip_history_read(const slip_history *h, FILE *file, int64_t first, int64_t count, float (*slip)[2]) {
  for (int64_t time = 0; time < h->times; time++) {
    if (fseeko(file, offset_of(h, time, first), SEEK_SET) != 0) return false;
    if (fread(slip + time * count, sizeof *slip, (size_t)count, file) != (size_t)count) return false;
  }
  return true;
}
