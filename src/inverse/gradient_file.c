#include "inverse/gradient_file.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/output_file.h"
#include "inverse/smoothing.h"
#include "inverse/source_sums.h"
#include "provenance/columns.h"
#include "provenance/mesh_group.h"
#include "setup/cell_file.h"
#include "setup/mechanism.h"
#include "submesh/submesh.h"
#include "text/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GRADIENT_FILE_VERSION = 1, MOST_TIMES = 10000000, BYTES_PER_CELL = 224 };

const gradient_dataset gradient_datasets[GRADIENT_DATASETS] = {
    {"cells/rho", "per kg/m^3", "gradient_rho"}, {"cells/vp", "per m/s", "gradient_vp"},
    {"cells/vs", "per m/s", "gradient_vs"},      {"smoothed/rho", "per kg/m^3", "smoothed_rho"},
    {"smoothed/vp", "per m/s", "smoothed_vp"},   {"smoothed/vs", "per m/s", "smoothed_vs"}};

typedef struct gradients {
  const model *model;
  source_sums sources;
  double (*of_cell)[CELL_PARAMETERS];
  smoothed_cell *smoothed; /* NULL unless there is smoothing. */
  submesh submesh;
  status *outcome; /* Of the time functions' part, which is worked out as it is written. */
  error *cause;
} gradients;

status gradient_file_options(const node *config, const model *m, gradient_options *out, error *err) {
  const node *lengths = node_find(node_find(config, "adjoint"), "smoothing");
  for (int d = 0; d < 3; d++)
    out->smoothing[d] =
        lengths != NULL ? config_number_or(lengths, d < 2 ? "horizontal" : "vertical", lengths->number) : 0;
  const node *given = node_find(node_find(config, "adjoint"), "time_function_interval");
  out->interval = given != NULL ? given->number : m->receivers.interval;
  const double steps = m->problem.end_time / out->interval;
  if (steps >= 1 && steps <= MOST_TIMES) return OK;
  return refuse(err, given != NULL ? given : node_find(config, "adjoint"),
                "give a time_function_interval that cuts end_time into 1 to %d steps", MOST_TIMES);
}

double gradient_file_bytes(const model *m, const gradient_options *options) {
  const double per_source = (double)samples_up_to(options->interval, m->problem.end_time) + SOURCE_ROW_TIMES;
  return BYTES_PER_CELL * (double)m->whole.cells + sizeof(double) * per_source * (double)m->whole.sources;
}

static void fill_cell(const void *context, int dataset, int64_t cell, double *row) {
  const gradients *g = context;
  *row = dataset < CELL_PARAMETERS ? g->of_cell[cell][dataset] : g->smoothed[cell].values[dataset - CELL_PARAMETERS];
}

static int dataset_count(const gradients *g) { return g->smoothed != NULL ? GRADIENT_DATASETS : CELL_PARAMETERS; }

static void fill_place(const void *context, int wants_time, int64_t source, double *row) {
  const source_gradient *own = &((const gradients *)context)->sources.of_source[source];
  memcpy(row, wants_time ? &own->time : own->position, wants_time ? sizeof own->time : sizeof own->position);
}

/* A source that was turned from true north to the mesh's axes has its gradient turned back. Off the diagonal, the
 * gradient is twice the component of a tensor. */
static void fill_mechanism(const void *context, int wants_force, int64_t source, double *row) {
  const gradients *g = context;
  const double turn = g->model->points.turns[source];
  source_gradient own = g->sources.of_source[source];
  for (int k = SXY; k < STRESSES; k++) own.moment[k] /= 2;
  tensor_turn(-turn, own.moment);
  for (int k = SXY; k < STRESSES; k++) own.moment[k] *= 2;
  vector_turn(-turn, own.force);
  memcpy(row, wants_force ? own.force : own.moment, wants_force ? sizeof own.force : sizeof own.moment);
}

static void fill_times(const void *context, int unused, int64_t source, double *row) {
  const gradients *g = context;
  (void)unused;
  if (*g->outcome == OK) *g->outcome = source_sums_times(&g->sources, source, row, g->cause);
}

static status fill_file(const gradients *g, double misfit, h5_file *file, error *err) {
  const model *m = g->model;
  const int axes = m->sources.has_slopes ? 3 : 0;
  column of_cells[GRADIENT_DATASETS + 2] = {columns_center(m), columns_volume(m)};
  for (int k = 0; k < dataset_count(g); k++)
    of_cells[2 + k] = (column){gradient_datasets[k].name, gradient_datasets[k].unit, 1, k, fill_cell, g};
  const column of_sources[] = {{"sources/moment_tensor", "per N m", STRESSES, false, fill_mechanism, g},
                               {"sources/force", "per N s", 3, true, fill_mechanism, g},
                               {"sources/position", "per m", axes, false, fill_place, g},
                               {"sources/time", "per s", 1, true, fill_place, g},
                               {"sources/time_function", "per 1/s", g->sources.times, 0, fill_times, g}};
  const h5_items cells = h5_cells(m);
  const h5_items sources = {.total = m->whole.sources, .count = m->points.source_count, .ids = m->points.indices};
  if (!isnan(misfit)) h5_set_number(file, "/", "misfit", misfit);
  columns_lay_out(file, of_cells, COUNT_OF(of_cells), cells);
  columns_lay_out(file, of_sources, COUNT_OF(of_sources), sources);
  h5_set_text(file, "sources/moment_tensor", "components", "xx yy zz xy yz xz");
  h5_set_number(file, "sources/time_function", "interval", g->sources.interval);
  h5_set_number(file, "sources/time_function", "first_time", clock_time(&m->clock, 0));
  submesh_lay_out(&g->submesh, file);
  TRY(h5_reserve(file, err));
  TRY(columns_write(file, of_cells, COUNT_OF(of_cells), cells, err));
  TRY(columns_write(file, of_sources, COUNT_OF(of_sources), sources, err));
  if (*g->outcome != OK) *err = *g->cause;
  TRY(comm_agree(m->problem.ranks, *g->outcome, err));
  TRY(submesh_write(&g->submesh, file, err));
  return h5_publish(file, err);
}

status gradient_file_create(const comm *ranks, const char *directory, int64_t cells, h5_file **out, error *err) {
  const double bytes = BYTES_PER_CELL * (double)cells;
  return h5_create_result(ranks, directory, GRADIENT_FILE, GRADIENT_FILE_VERSION, bytes, out, err);
}

static status write_file(const gradients *g, double misfit, const char *directory, error *err) {
  h5_file *file = NULL;
  status st = gradient_file_create(g->model->problem.ranks, directory, g->model->whole.cells, &file, err);
  if (st == OK) st = fill_file(g, misfit, file, err);
  h5_close(file);
  return st;
}

static void show_dataset(FILE *out, const gradient_view *view, const char *shown, const char *file, const char *name) {
  xdmf_attribute(out, shown, XDMF_AT_CELLS, (xdmf_dataset){file, name, XDMF_DOUBLE, submesh_parts(view->cells), 1});
}

static void print_xdmf(FILE *out, const void *context) {
  const gradient_view *view = context;
  xdmf_begin(out);
  submesh_begin_xdmf(out, "gradient", view->cells, GRADIENT_FILE);
  for (const gradient_dataset *d = gradient_datasets; d < gradient_datasets + view->datasets; d++)
    show_dataset(out, view, d->shown, GRADIENT_FILE, d->name);
  show_dataset(out, view, "volume", GRADIENT_FILE, "cells/volume");
  for (const gradient_dataset *d = gradient_datasets; d < gradient_datasets + CELL_PARAMETERS; d++)
    show_dataset(out, view, path_name(d->name), view->model_file, d->name);
  xdmf_end_grid(out);
  xdmf_end(out);
}

status gradient_file_show(const comm *ranks, const char *directory, gradient_view view, error *err) {
  return output_replace(ranks, directory, GRADIENT_XDMF, print_xdmf, &view, err);
}

static status smooth_gradients(gradients *g, const double lengths[3], error *err) {
  _Static_assert((int)SMOOTHED_VALUES == CELL_PARAMETERS, "a cell's parameters are smoothed together");
  const model *m = g->model;
  g->smoothed = alloc_array(m->mesh.cell_count, sizeof *g->smoothed);
  TRY(comm_agree(m->problem.ranks, g->smoothed != NULL ? OK : fail_memory(err), err));
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    smoothed_cell *c = &g->smoothed[cell];
    mesh_cell_center(&m->mesh, cell, c->center);
    c->volume = mesh_cell_geometry(&m->mesh, cell).volume;
    c->medium = material_is_fluid(&m->problem.materials[cell]);
    memcpy(c->values, g->of_cell[cell], sizeof c->values);
  }
  return smooth_cells(m->problem.ranks, lengths, g->smoothed, m->mesh.cell_count, err);
}

static status find_gradients(gradients *g, adjoint *run, const gradient_options *options, error *err) {
  TRY(comm_agree(g->model->problem.ranks, g->of_cell != NULL ? OK : fail_memory(err), err));
  TRY(adjoint_cell_gradient(run, g->of_cell, err));
  if (options->smoothing[0] > 0) TRY(smooth_gradients(g, options->smoothing, err));
  TRY(source_sums_create(&g->sources, err));
  return select_all_cells(g->model, &g->submesh.selection, err);
}

status gradient_file_write(const model *m, adjoint *run, const gradient_options *options, double misfit,
                           const char *directory, error *err) {
  const comm *ranks = m->problem.ranks;
  status outcome = OK;
  error cause;
  gradients g = {.model = m,
                 .sources = {m, run, options->interval, (int)samples_up_to(options->interval, m->problem.end_time)},
                 .of_cell = alloc_array(m->mesh.cell_count, sizeof *g.of_cell),
                 .submesh.problem = &m->problem,
                 .outcome = &outcome,
                 .cause = &cause};
  subdivision_make(4, 1, &g.submesh.subdivision);
  status st = find_gradients(&g, run, options, err);
  if (st == OK) st = write_file(&g, misfit, directory, err);
  const gradient_view view = {&g.submesh, dataset_count(&g), CELL_FILE_OF_RUN};
  if (st == OK) st = gradient_file_show(ranks, directory, view, err);
  selection_free(&g.submesh.selection);
  source_sums_free(&g.sources);
  free(g.of_cell);
  free(g.smoothed);
  return st;
}
