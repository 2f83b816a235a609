/* `materials` as a file with a row for each cell. */
#include "setup/materials_entry.h"

#include "base/alloc.h"
#include "earth/plausible.h"
#include "setup/cell_file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { RHO, VP, VS, QP, QS, PROPERTIES };
static const char *const names[PROPERTIES] = {"rho", "vp", "vs", "qp", "qs"};

const node *materials_file_of(const node *config) {
  const node *given = node_find(config, "materials");
  if (given->kind == NODE_LIST) return NULL;
  return given->kind == NODE_MAP ? node_find(given, "file") : given;
}

static status make_material(double *const columns[PROPERTIES], local_index cell, bool may_be_scaled, material *out,
                            error *err) {
  double v[PROPERTIES];
  for (int q = 0; q < PROPERTIES; q++) {
    v[q] = columns[q] != NULL ? columns[q][cell] : 0;
    if (!(v[q] >= 0) || isinf(v[q]))
      return fail(err, BAD_INPUT, "%s is %g; give a finite number that is not negative", names[q], v[q]);
  }
  *out = material_of_speeds(v[RHO], v[VP], v[VS]);
  out->qp = v[QP];
  out->qs = !material_is_fluid(out) ? v[QS] : 0;
  finding f;
  return material_judge(out, false, may_be_scaled, &f) <= SCALED ? OK : fail(err, BAD_INPUT, "%s", f.text);
}

static status fill_cells(const char *path, double *const columns[PROPERTIES], const mesh *cells, global_id first,
                         model *m, cell_tally *counts, error *err) {
  const bool may_be_scaled = bounds_longest_side(&m->whole.box) <= LARGEST_SCALED_MESH;
  for (local_index c = 0; c < cells->cell_count; c++) {
    material *stuff = &m->materials.of_cell[c];
    if (make_material(columns, c, may_be_scaled, stuff, err) != OK) {
      double center[3];
      mesh_cell_center(cells, c, center);
      return fail_at(err, BAD_INPUT, path, 0, "cell %" PRId64 ", at " POINT_FORMAT ": %s", first + c,
                     POINT_VALUES(center), err->message);
    }
    cell_tally_add(counts, stuff);
    counts->lowered += materials_limit_qp(stuff);
  }
  return OK;
}

/* Leaves NULL the columns of Q that the file lacks, or that the run does not use. */
static status read_columns(const node *config, const cell_file *file, global_id first, local_index count, model *m,
                           double *columns[PROPERTIES], error *err) {
  const bool attenuates = model_takes_q_of_files(config, m);
  for (int q = 0; q < PROPERTIES; q++) {
    const bool is_wanted = q < QP || (attenuates && cell_file_has(file, names[q]));
    if (is_wanted) TRY(cell_file_read(file, names[q], first, count, 1, &columns[q], err));
  }
  const bool has_q = cell_file_has(file, names[QP]) || cell_file_has(file, names[QS]);
  if (has_q && !attenuates) materials_warn_of_unused_q(config, m->materials.path, m);
  return OK;
}

status materials_read_file(const node *config, const mesh_slice *s, model *m, cell_tally *counts, error *err) {
  const mesh *cells = &s->mesh;
  const global_id first = s->starts[comm_rank(m->problem.ranks)];
  const char *path = m->materials.path;
  cell_file *file = NULL;
  double *columns[PROPERTIES] = {0};
  m->materials.of_cell = alloc_array(cells->cell_count, sizeof *m->materials.of_cell);
  m->problem.materials = m->materials.of_cell;
  if (m->materials.of_cell == NULL) return fail_memory(err);
  status st = cell_file_open(path, m->whole.cells, &file, err);
  if (st == OK) st = read_columns(config, file, first, cells->cell_count, m, columns, err);
  if (st == OK) st = cell_file_check_places(file, cells, first, err);
  if (st == OK) st = fill_cells(path, columns, cells, first, m, counts, err);
  for (int q = 0; q < PROPERTIES; q++) free(columns[q]);
  cell_file_close(file);
  return st;
}
