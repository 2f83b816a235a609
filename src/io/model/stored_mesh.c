#include "model/stored_mesh.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "mesh/build.h"
#include "mesh/periodic.h"

#include <hdf5.h>
#include <stdlib.h>

int64_t stored_mesh_checksum(const mesh *m, const padding *around, const box_description *box) {
  const size_t cells = (size_t)m->cell_count;
  uint64_t hash = hash_bytes(HASH_START, m->vertices, (size_t)m->vertex_count * sizeof *m->vertices);
  hash = hash_bytes(hash, m->cells, cells * sizeof *m->cells);
  hash = hash_bytes(hash, m->group, cells * sizeof *m->group);
  hash = hash_bytes(hash, m->boundary, cells * sizeof *m->boundary);
  hash = hash_bytes(hash, around, sizeof *around);
  return (int64_t)hash_bytes(hash, box->numbers, (size_t)box->count * sizeof *box->numbers);
}

/* 0 if the dataset is absent. */
static int64_t count_of(hid_t file, const char *name) {
  const hid_t set = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(set);
  const int64_t count = H5Sget_simple_extent_npoints(space);
  H5Sclose(space);
  H5Dclose(set);
  return count > 0 ? count : 0;
}

static status read_all(hid_t file, const char *name, hid_t type, int64_t count, void *values, error *err) {
  const hid_t set = H5Dopen2(file, name, H5P_DEFAULT);
  const bool is_read = count_of(file, name) == count && H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
  H5Dclose(set);
  return is_read ? OK : fail(err, BAD_INPUT, "cannot read %s", name);
}

static status read_arrays(hid_t file, mesh *m, padding *around, box_description *box, error *err) {
  enum { MOST_BOX_NUMBERS = 1 << 24 };
  const int64_t cells = count_of(file, STORED_GROUP), vertices = count_of(file, STORED_VERTICES) / 3;
  box->count = count_of(file, STORED_BOX);
  if (box->count > MOST_BOX_NUMBERS) return fail(err, BAD_INPUT, "cannot read " STORED_BOX);
  status st = mesh_check_size((double)cells, (double)vertices, "its mesh cannot be read", err);
  if (st == OK) st = mesh_allocate(m, (local_index)cells, (local_index)vertices, err);
  if (st != OK) return st;
  m->boundary = alloc_array(cells, sizeof *m->boundary);
  box->numbers = alloc_array(box->count, sizeof *box->numbers);
  if (m->boundary == NULL || box->numbers == NULL) return fail_memory(err);
  int64_t checksum = 0;
  const struct {
    const char *name;
    hid_t type;
    int64_t count;
    void *values;
  } arrays[] = {{STORED_VERTICES, H5T_NATIVE_DOUBLE, 3 * vertices, m->vertices},
                {STORED_CELLS, H5T_NATIVE_INT32, 4 * cells, m->cells},
                {STORED_GROUP, H5T_NATIVE_INT32, cells, m->group},
                {STORED_BOUNDARY, H5T_NATIVE_UINT8, CELL_FACES * cells, m->boundary},
                {STORED_PADDING, H5T_NATIVE_DOUBLE, PADDING_NUMBERS, around},
                {STORED_BOX, H5T_NATIVE_DOUBLE, box->count, box->numbers},
                {STORED_CHECKSUM, H5T_NATIVE_INT64, 1, &checksum}};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays && st == OK; i++)
    st = read_all(file, arrays[i].name, arrays[i].type, arrays[i].count, arrays[i].values, err);
  if (st != OK || checksum == stored_mesh_checksum(m, around, box)) return st;
  return fail(err, BAD_INPUT, "the checksum of its mesh is wrong");
}

/* Connecting sorts each cell's vertices, and a periodic mesh has them in another order. A face goes with its vertex. */
static status connect(mesh *m, error *err) {
  uint8_t(*stored)[CELL_FACES] = m->boundary;
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    const local_index *vertex = m->cells[cell];
    uint8_t sorted[CELL_FACES] = {0};
    for (int k = 0; k < 4; k++)
      sorted[(vertex[0] < vertex[k]) + (vertex[1] < vertex[k]) + (vertex[2] < vertex[k]) + (vertex[3] < vertex[k])] =
          stored[cell][k];
    memcpy(stored[cell], sorted, sizeof sorted);
  }
  m->boundary = NULL;
  const status st = mesh_connect(m, err);
  free(m->boundary);
  m->boundary = stored;
  return st == OK ? mesh_join_periodic(m, err) : st;
}

status stored_mesh_read(const char *path, mesh *out, padding *around, box_description *box, error *err) {
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
  const status st = read_arrays(file, out, around, box, err);
  H5Fclose(file);
  return st == OK ? connect(out, err) : st;
}
