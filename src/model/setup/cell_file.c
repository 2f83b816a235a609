#include "setup/cell_file.h"

#include "base/alloc.h"
#include "hdf5/h5_input.h"
#include "mesh/geometry.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct cell_file {
  const char *path;
  int64_t total;
  h5_file *file;
};

status cell_file_open(const char *path, int64_t total, cell_file **out, error *err) {
  cell_file *f = calloc(1, sizeof *f);
  *out = f;
  if (f == NULL) return fail_memory(err);
  *f = (cell_file){path, total, h5_open_input(NULL, path)};
  if (f->file == NULL) {
    return fail_at(err, BAD_INPUT, path, 0,
                   "cannot be read as HDF5; give a closed file like " CELL_FILE_OF_RUN ", with a row for each cell");
  }
  const double version = cell_file_number(f, "format_version");
  if (!(version > CELL_FILE_VERSION)) return OK;
  return fail_at(err, BAD_INPUT, path, 0, "has format version %g, and this program reads up to %d; use a later one",
                 version, CELL_FILE_VERSION);
}

typedef struct dataset_path {
  char text[64];
} dataset_path;

static dataset_path path_of(const char *name) {
  dataset_path path;
  snprintf(path.text, sizeof path.text, "cells/%s", name);
  return path;
}

bool cell_file_has(const cell_file *f, const char *name) { return h5_describe(f->file, path_of(name).text).axes >= 0; }

bool cell_file_has_mesh(const cell_file *f) { return h5_has(f->file, "mesh"); }

static status check_shape(const cell_file *f, const char *name, int width, error *err) {
  const h5_dataset d = h5_describe(f->file, path_of(name).text);
  if (d.axes < 0)
    return fail_at(err, BAD_INPUT, f->path, 0, "has no dataset cells/%s; start from a run's " CELL_FILE_OF_RUN, name);
  if (!h5_is_table(&d) || d.size[1] != width)
    return fail_at(err, BAD_INPUT, f->path, 0, "cells/%s must have a row of %d for each cell", name, width);
  if (d.size[0] == f->total) return OK;
  return fail_at(err, BAD_INPUT, f->path, 0,
                 "cells/%s has %" PRId64 " rows, and the mesh has %" PRId64
                 " cells; use the mesh that it was made for, "
                 "which for a box is in its run's " CELL_FILE_OF_RUN ": copy all of that file, and change the rows",
                 name, d.size[0], f->total);
}

status cell_file_read(const cell_file *f, const char *name, global_id first, int64_t count, int width, double **out,
                      error *err) {
  *out = alloc_array(count * width, sizeof **out);
  if (*out == NULL) return fail_memory(err);
  TRY(check_shape(f, name, width, err));
  if (h5_read_rows(f->file, path_of(name).text, first, count, H5_DOUBLE, *out)) return OK;
  return fail_at(err, BAD_INPUT, f->path, 0, "cannot read cells/%s as numbers; write the file again", name);
}

status cell_file_check_places(const cell_file *f, const mesh *cells, global_id first, error *err) {
  if (!cell_file_has(f, "center")) return OK;
  double *given = NULL;
  status st = cell_file_read(f, "center", first, cells->cell_count, 3, &given, err);
  const double *row = given;
  for (local_index c = 0; c < cells->cell_count && st == OK; c++, row += 3) {
    double center[3];
    mesh_cell_center(cells, c, center);
    const double slack = 1e-3 * sqrt(mesh_squared_edge(cells, c, 0, 1));
    bool near = true;
    for (int d = 0; d < 3; d++) near &= fabs(row[d] - center[d]) <= slack + FLT_EPSILON * fabs(center[d]);
    if (near) continue;
    st = fail_at(err, BAD_INPUT, f->path, 0,
                 "is for another mesh: its cell %" PRId64 " lies at " POINT_FORMAT ", and this mesh's at " POINT_FORMAT
                 "; use the mesh that it was made for",
                 first + c, POINT_VALUES(row), POINT_VALUES(center));
  }
  free(given);
  return st;
}

double cell_file_number(const cell_file *f, const char *name) { return h5_find_number(f->file, name); }

void cell_file_close(cell_file *f) {
  if (f != NULL) h5_close(f->file);
  free(f);
}
