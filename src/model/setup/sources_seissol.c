/* A sampled time function that is one of those in a SeisSol file of sources. */
#include "setup/sources_list.h"

#include "base/alloc.h"
#include "seissol/point_sources.h"

#include <inttypes.h>
#include <string.h>

/* A file is read once for all the sources in a row that name it. */
typedef struct seissol_samples {
  const char *name; /* As in the config. */
  sampled_sources sources;
} seissol_samples;

void sources_forget_seissol_file(model_points *p) {
  if (p->seissol_file != NULL) sampled_sources_free(&p->seissol_file->sources);
  free(p->seissol_file);
  p->seissol_file = NULL;
}

static status load_file(const node *file, model *m, error *err) {
  model_points *p = &m->points;
  if (p->seissol_file != NULL && strcmp(p->seissol_file->name, file->text) == 0) return OK;
  sources_forget_seissol_file(p);
  const char *path = NULL;
  TRY(model_input(m, file, &path, err));
  p->seissol_file = alloc_array(1, sizeof *p->seissol_file);
  if (p->seissol_file == NULL) return fail_memory(err);
  p->seissol_file->name = "";
  TRY(sampled_sources_read(path, &p->seissol_file->sources, err));
  p->seissol_file->name = file->text;
  return OK;
}

status sources_read_seissol_samples(const node *keys, model *m, time_samples *out, error *err) {
  const node *number = node_find(keys, "seissol_source"), *file = node_find(keys, "file");
  if (file == NULL || node_find(keys, "interval") != NULL || node_find(keys, "values") != NULL)
    return refuse(err, number, "goes with 'file', which has the values and their interval");
  TRY(load_file(file, m, err));
  const sampled_sources *all = &m->points.seissol_file->sources;
  if (number->number > (double)all->count)
    return refuse(err, number, "%.300s has only %" PRId64, file->text, all->count);
  sampled_source s = all->list[(int64_t)number->number - 1];
  sampled_source_trim(&s, all->samples);
  *out = (time_samples){.count = s.count, .values = alloc_array(s.count, sizeof *out->values), .interval = s.interval};
  if (out->values == NULL) return fail_memory(err);
  bool is_sound = s.interval >= 1e-12 && s.interval <= 1e9;
  for (int64_t i = 0; i < s.count; i++) {
    out->values[i] = all->samples[s.first + i];
    is_sound &= fabs(out->values[i]) <= 1e30;
  }
  return is_sound ? OK : refuse(err, number, "its samples or their interval in %.300s are out of range", file->text);
}
