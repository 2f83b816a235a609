#include "inverse/gradient_file.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/output_file.h"
#include "inverse/source_sums.h"
#include "provenance/columns.h"
#include "provenance/mesh_group.h"
#include "setup/cell_file.h"
#include "setup/mechanism.h"
#include "submesh/submesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GRADIENT_FILE_VERSION = 1, MOST_TIMES = 10000000, BYTES_PER_CELL = 200 };

typedef struct gradients {
  const model *model;
  source_sums sources;
  double (*of_cell)[CELL_PARAMETERS];
  submesh submesh;
  status *outcome; /* Of the time functions' part, which is worked out as it is written. */
  error *cause;
} gradients;

status gradient_file_interval(const node *config, const model *m, double *interval, error *err) {
  const node *given = node_find(node_find(config, "adjoint"), "time_function_interval");
  *interval = given != NULL ? given->number : m->receivers.interval;
  const double steps = m->problem.end_time / *interval;
  if (steps >= 1 && steps <= MOST_TIMES) return OK;
  return refuse(err, given != NULL ? given : node_find(config, "adjoint"),
                "give a time_function_interval that cuts end_time into 1 to %d steps", MOST_TIMES);
}

double gradient_file_bytes(const model *m, double interval) {
  const double per_source = (double)samples_up_to(interval, m->problem.end_time) + STRESSES + 3;
  return BYTES_PER_CELL * (double)m->whole.cells + sizeof(double) * per_source * (double)m->whole.sources;
}

static void fill_cell(const void *context, int parameter, int64_t cell, double *row) {
  *row = ((const gradients *)context)->of_cell[cell][parameter];
}

/* A source that was turned from true north to the mesh's axes has its gradient turned back. Off the diagonal, the
 * gradient is twice the component of a tensor. */
static void fill_mechanism(const void *context, int wants_force, int64_t source, double *row) {
  const gradients *g = context;
  const double turn = g->model->points.turns[source];
  source_gradient own = source_sums_mechanism(&g->sources, source);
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
  const column of_cells[] = {{"cells/rho", "per kg/m^3", 1, PARAMETER_RHO, fill_cell, g},
                             {"cells/vp", "per m/s", 1, PARAMETER_VP, fill_cell, g},
                             {"cells/vs", "per m/s", 1, PARAMETER_VS, fill_cell, g},
                             columns_center(m),
                             columns_volume(m)};
  const column of_sources[] = {{"sources/moment_tensor", "per N m", STRESSES, false, fill_mechanism, g},
                               {"sources/force", "per N s", 3, true, fill_mechanism, g},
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

static status write_file(const gradients *g, double misfit, const char *directory, error *err) {
  const double bytes = BYTES_PER_CELL * (double)g->model->whole.cells;
  h5_file *file = NULL;
  status st =
      h5_create_result(g->model->problem.ranks, directory, GRADIENT_FILE, GRADIENT_FILE_VERSION, bytes, &file, err);
  if (st == OK) st = fill_file(g, misfit, file, err);
  h5_close(file);
  return st;
}

static void print_xdmf(FILE *out, const void *context) {
  static const struct {
    const char *name, *file, *dataset;
  } shown[] = {{"gradient_rho", GRADIENT_FILE, "cells/rho"}, {"gradient_vp", GRADIENT_FILE, "cells/vp"},
               {"gradient_vs", GRADIENT_FILE, "cells/vs"},   {"volume", GRADIENT_FILE, "cells/volume"},
               {"rho", CELL_FILE_OF_RUN, "cells/rho"},       {"vp", CELL_FILE_OF_RUN, "cells/vp"},
               {"vs", CELL_FILE_OF_RUN, "cells/vs"}};
  const submesh *g = context;
  xdmf_begin(out);
  submesh_begin_xdmf(out, "gradient", g, GRADIENT_FILE);
  for (int i = 0; i < COUNT_OF(shown); i++) {
    const xdmf_dataset values = {shown[i].file, shown[i].dataset, XDMF_DOUBLE, submesh_parts(g), 1};
    xdmf_attribute(out, shown[i].name, XDMF_AT_CELLS, values);
  }
  xdmf_end_grid(out);
  xdmf_end(out);
}

static status find_gradients(gradients *g, adjoint *run, error *err) {
  TRY(comm_agree(g->model->problem.ranks, g->of_cell != NULL ? OK : fail_memory(err), err));
  TRY(adjoint_cell_gradient(run, g->of_cell, err));
  TRY(source_sums_create(&g->sources, err));
  return select_all_cells(g->model, &g->submesh.selection, err);
}

status gradient_file_write(const model *m, adjoint *run, double interval, double misfit, const char *directory,
                           error *err) {
  const comm *ranks = m->problem.ranks;
  status outcome = OK;
  error cause;
  gradients g = {.model = m,
                 .sources = {m, run, interval, (int)samples_up_to(interval, m->problem.end_time)},
                 .of_cell = alloc_array(m->mesh.cell_count, sizeof *g.of_cell),
                 .submesh.problem = &m->problem,
                 .outcome = &outcome,
                 .cause = &cause};
  subdivision_make(4, 1, &g.submesh.subdivision);
  status st = find_gradients(&g, run, err);
  if (st == OK) st = write_file(&g, misfit, directory, err);
  if (st == OK) st = output_replace(ranks, directory, GRADIENT_XDMF, print_xdmf, &g.submesh, err);
  selection_free(&g.submesh.selection);
  source_sums_free(&g.sources);
  free(g.of_cell);
  return st;
}
