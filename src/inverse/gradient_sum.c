/* Smoothing is linear, so the smoothed gradients are added up as the others are. */
#include "inverse/gradient_sum.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "hdf5/h5_rows.h"
#include "inverse/gradient_file.h"
#include "mesh/runs.h"
#include "provenance/columns.h"
#include "setup/cell_file.h"
#include "submesh/submesh.h"

#include <math.h>
#include <stdlib.h>

typedef struct summation {
  const comm *ranks;
  gradient_terms runs;
  const char *directory;

  h5_file *first; /* The first run's, which has the mesh. */
  int64_t cells;
  int count;            /* Of the datasets. */
  id_run rows;          /* This rank's. */
  double *sums, *terms; /* [dataset][row], and one run's [row]. */
  double misfit;
} summation;

static file_path file_of(const summation *s, int64_t run) {
  return path_in(path_in(s->directory, s->runs.folder(s->runs.context, run).text).text, GRADIENT_FILE);
}

static status begin(summation *s, error *err) {
  TRY(h5_open(s->ranks, file_of(s, 0).text, false, &s->first, err));
  s->cells = h5_shape_of(s->first, "cells/volume").size[0];
  s->count =
      h5_shape_of(s->first, gradient_datasets[CELL_PARAMETERS].name).axes > 0 ? GRADIENT_DATASETS : CELL_PARAMETERS;
  s->rows = runs_even(s->ranks, s->cells);
  s->sums = alloc_array(s->count * s->rows.count, sizeof *s->sums);
  s->terms = alloc_array(s->rows.count, sizeof *s->terms);
  return comm_agree(s->ranks, s->sums != NULL && s->terms != NULL ? OK : fail_memory(err), err);
}

static status add_file(summation *s, h5_file *file, const char *path, double *misfit, error *err) {
  for (int k = 0; k < s->count; k++) {
    const h5_shape shape = h5_shape_of(file, gradient_datasets[k].name);
    if (shape.axes != 1 || shape.type != H5_DOUBLE || shape.size[0] != s->cells) {
      return fail_at(err, BAD_INPUT, path, 0, "has no %s for this mesh; remove its folder, and go on with --restart",
                     gradient_datasets[k].name);
    }
    if (s->rows.count > 0) h5_read(file, gradient_datasets[k].name, 1, &s->rows.first, &s->rows.count, s->terms);
    for (int64_t i = 0; i < s->rows.count; i++) s->sums[k * s->rows.count + i] += s->terms[i];
  }
  *misfit = h5_has_attribute(file, "/", "misfit") ? h5_get_number(file, "/", "misfit") : NAN;
  s->misfit += *misfit;
  return h5_check(file, err);
}

static status add_run(summation *s, int64_t run, double *misfit, error *err) {
  const file_path path = file_of(s, run);
  h5_file *file = NULL;
  status st = run > 0 ? h5_open(s->ranks, path.text, false, &file, err) : OK;
  if (st == OK) st = add_file(s, run > 0 ? file : s->first, path.text, misfit, err);
  h5_close(file);
  return st;
}

static status fill_file(const summation *s, const submesh *cells, h5_file *file, error *err) {
  static const char *const copied[] = {"cells/center", "cells/volume", "points", "connect", "cell", "group"};
  const column places[] = {{.name = copied[0], .unit = "m", .width = 3},
                           {.name = copied[1], .unit = "m^3", .width = 1}};
  if (!isnan(s->misfit)) h5_set_number(file, "/", "misfit", s->misfit);
  for (const gradient_dataset *d = gradient_datasets; d < gradient_datasets + s->count; d++)
    columns_lay_out(file, &(column){.name = d->name, .unit = d->unit, .width = 1}, 1, (h5_items){.total = s->cells});
  columns_lay_out(file, places, COUNT_OF(places), (h5_items){.total = s->cells});
  submesh_lay_out(cells, file);
  TRY(h5_reserve(file, err));
  for (int k = 0; k < s->count && s->rows.count > 0; k++)
    h5_write(file, gradient_datasets[k].name, 1, &s->rows.first, &s->rows.count, s->sums + k * s->rows.count);
  for (int i = 0; i < COUNT_OF(copied); i++)
    TRY(h5_copy_rows(s->first, file, copied[i], h5_shape_of(file, copied[i]).size[0], err));
  return h5_publish(file, err);
}

static status write_sum(const summation *s, error *err) {
  submesh cells = {.selection.total = s->cells};
  subdivision_make(4, 1, &cells.subdivision);
  h5_file *file = NULL;
  status st = gradient_file_create(s->ranks, s->directory, s->cells, &file, err);
  if (st == OK) st = fill_file(s, &cells, file, err);
  h5_close(file);
  if (st != OK) return st;
  const file_path model_file = path_in(s->runs.folder(s->runs.context, 0).text, CELL_FILE_OF_RUN);
  return gradient_file_show(s->ranks, s->directory, (gradient_view){&cells, s->count, model_file.text}, err);
}

status gradient_sum_write(const comm *ranks, gradient_terms runs, const char *directory, double *misfits, error *err) {
  summation s = {.ranks = ranks, .runs = runs, .directory = directory};
  status st = begin(&s, err);
  for (int64_t run = 0; run < runs.count && st == OK; run++) st = add_run(&s, run, &misfits[run], err);
  if (st == OK) st = write_sum(&s, err);
  h5_close(s.first);
  free(s.sums);
  free(s.terms);
  return st;
}
