#include "setup/cell_file.h"

#include "base/alloc.h"
#include "mesh/geometry.h"

#include <float.h>
#include <hdf5.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct cell_file {
  const char *path;
  int64_t total;
  hid_t id;
};

status cell_file_open(const char *path, int64_t total, cell_file **out, error *err) {
  cell_file *f = *out = calloc(1, sizeof *f);
  if (f == NULL) return fail_memory(err);
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  *f = (cell_file){path, total, H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT)};
  if (f->id < 0) {
    return fail_at(err, BAD_INPUT, path, 0,
                   "cannot be read as HDF5; give a closed file like " CELL_FILE_OF_RUN ", with a row for each cell");
  }
  const double version = cell_file_number(f, "format_version");
  if (!(version > CELL_FILE_VERSION)) return OK;
  return fail_at(err, BAD_INPUT, path, 0, "has format version %g, and this program reads up to %d; use a later one",
                 version, CELL_FILE_VERSION);
}

static hid_t open_set(const cell_file *f, const char *name) {
  char path[64];
  snprintf(path, sizeof path, "cells/%s", name);
  return H5Dopen2(f->id, path, H5P_DEFAULT);
}

bool cell_file_has(const cell_file *f, const char *name) { return H5Dclose(open_set(f, name)) >= 0; }

bool cell_file_has_mesh(const cell_file *f) { return H5Lexists(f->id, "mesh", H5P_DEFAULT) > 0; }

static status check_shape(const cell_file *f, const char *name, hid_t space, int width, error *err) {
  hsize_t size[2] = {1, 1};
  const int axes = H5Sget_simple_extent_ndims(space);
  if (axes == 1 || axes == 2) H5Sget_simple_extent_dims(space, size, NULL);
  if (axes < 1 || axes > 2 || size[1] != (hsize_t)width)
    return fail_at(err, BAD_INPUT, f->path, 0, "cells/%s must have a row of %d for each cell", name, width);
  if (size[0] == (hsize_t)f->total) return OK;
  return fail_at(err, BAD_INPUT, f->path, 0,
                 "cells/%s has %" PRIu64 " rows, and the mesh has %" PRId64
                 " cells; use the mesh that it was made for, "
                 "which for a box is in its run's " CELL_FILE_OF_RUN ": copy all of that file, and change the rows",
                 name, (uint64_t)size[0], f->total);
}

status cell_file_read(const cell_file *f, const char *name, global_id first, int64_t count, int width, double **out,
                      error *err) {
  *out = alloc_array(count * width, sizeof **out);
  if (*out == NULL) return fail_memory(err);
  const hid_t set = open_set(f, name);
  if (set < 0)
    return fail_at(err, BAD_INPUT, f->path, 0, "has no dataset cells/%s; start from a run's " CELL_FILE_OF_RUN, name);
  const hsize_t start[2] = {(hsize_t)first, 0}, size[2] = {(hsize_t)count, (hsize_t)width};
  const hid_t in_file = H5Dget_space(set), in_memory = H5Screate_simple(2, size, NULL);
  status st = check_shape(f, name, in_file, width, err);
  if (st == OK && count > 0 &&
      (H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, size, NULL) < 0 ||
       H5Dread(set, H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT, *out) < 0))
    st = fail_at(err, BAD_INPUT, f->path, 0, "cannot read cells/%s as numbers; write the file again", name);
  H5Sclose(in_memory);
  H5Sclose(in_file);
  H5Dclose(set);
  return st;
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

double cell_file_number(const cell_file *f, const char *name) {
  const hid_t attribute = H5Aopen(f->id, name, H5P_DEFAULT), space = H5Aget_space(attribute);
  double value = NAN;
  if (H5Sget_simple_extent_npoints(space) != 1 || H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) < 0) value = NAN;
  H5Sclose(space);
  H5Aclose(attribute);
  return value;
}

void cell_file_close(cell_file *f) {
  if (f != NULL && f->id >= 0) H5Fclose(f->id);
  free(f);
}
