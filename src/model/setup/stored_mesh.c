#include "setup/stored_mesh.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "mesh/build.h"

#include <hdf5.h>
#include <stdlib.h>

status stored_mesh_checksum(const comm *ranks, const mesh *rows, const padding *around, const box_description *box,
                            int64_t *out, error *err) {
  const size_t cells = (size_t)rows->cell_count;
  uint64_t hash = HASH_START;
  status st = runs_hash(ranks, rows->vertices, (size_t)rows->vertex_count * sizeof *rows->vertices, &hash, err);
  if (st == OK) st = runs_hash(ranks, rows->cells, cells * sizeof *rows->cells, &hash, err);
  if (st == OK) st = runs_hash(ranks, rows->group, cells * sizeof *rows->group, &hash, err);
  if (st == OK) st = runs_hash(ranks, rows->boundary, cells * sizeof *rows->boundary, &hash, err);
  hash = hash_bytes(hash, around, sizeof *around);
  *out = (int64_t)hash_bytes(hash, box->numbers, (size_t)box->count * sizeof *box->numbers);
  return st;
}

/* 0 if the dataset is absent. */
static int64_t count_of(hid_t file, const char *name) {
  const hid_t set = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(set);
  const int64_t count = H5Sget_simple_extent_npoints(space);
  H5Sclose(space);
  H5Dclose(set);
  return count > 0 ? count : 0;
}

typedef struct stored_table {
  const char *name;
  hid_t type;
  int64_t rows, columns;
  id_run wanted; /* Of the rows. */
  void *values;
} stored_table;

static status read_table(hid_t file, const stored_table *t, error *err) {
  const hid_t set = H5Dopen2(file, t->name, H5P_DEFAULT), in_file = H5Dget_space(set);
  const hsize_t start[2] = {(hsize_t)t->wanted.first, 0}, size[2] = {(hsize_t)t->wanted.count, (hsize_t)t->columns};
  const hid_t in_memory = H5Screate_simple(2, size, NULL);
  const int axes = H5Sget_simple_extent_ndims(in_file);
  bool is_read = count_of(file, t->name) == t->rows * t->columns && (axes == 1 || axes == 2);
  if (is_read && t->wanted.count > 0) {
    is_read = H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, size, NULL) >= 0 &&
              H5Dread(set, t->type, in_memory, in_file, H5P_DEFAULT, t->values) >= 0;
  }
  H5Sclose(in_memory);
  H5Sclose(in_file);
  H5Dclose(set);
  return is_read ? OK : fail(err, BAD_INPUT, "cannot read %s", t->name);
}

static status read_arrays(const comm *ranks, hid_t file, mesh *m, padding *around, box_description *box,
                          int64_t *checksum, error *err) {
  enum { MOST_BOX_NUMBERS = 1 << 24 };
  const int64_t cells = count_of(file, STORED_GROUP), vertices = count_of(file, STORED_VERTICES) / 3;
  box->count = count_of(file, STORED_BOX);
  if (box->count > MOST_BOX_NUMBERS) return fail(err, BAD_INPUT, "cannot read " STORED_BOX);
  status st = mesh_check_sliced_size(ranks, (double)cells, (double)vertices,
                                     "if its mesh is so large, the file is sound, and needs more machines", err);
  if (st != OK) return st;
  const id_run own_cells = runs_even(ranks, cells), own_vertices = runs_even(ranks, vertices);
  st = mesh_allocate_rows(m, (local_index)own_cells.count, (local_index)own_vertices.count, err);
  box->numbers = alloc_array(box->count, sizeof *box->numbers);
  if (box->numbers == NULL) return fail_memory(err);
  const stored_table tables[] = {{STORED_VERTICES, H5T_NATIVE_DOUBLE, vertices, 3, own_vertices, m->vertices},
                                 {STORED_CELLS, H5T_NATIVE_INT32, cells, 4, own_cells, m->cells},
                                 {STORED_GROUP, H5T_NATIVE_INT32, cells, 1, own_cells, m->group},
                                 {STORED_BOUNDARY, H5T_NATIVE_UINT8, cells, CELL_FACES, own_cells, m->boundary},
                                 {STORED_PADDING, H5T_NATIVE_DOUBLE, PADDING_NUMBERS, 1, {0, PADDING_NUMBERS}, around},
                                 {STORED_BOX, H5T_NATIVE_DOUBLE, box->count, 1, {0, box->count}, box->numbers},
                                 {STORED_CHECKSUM, H5T_NATIVE_INT64, 1, 1, {0, 1}, checksum}};
  for (size_t i = 0; i < sizeof tables / sizeof *tables && st == OK; i++) st = read_table(file, &tables[i], err);
  return st;
}

status stored_mesh_read(const comm *ranks, const char *path, mesh *out, padding *around, box_description *box,
                        error *err) {
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
  int64_t stored = 0, found = 0;
  status st = comm_agree(ranks, read_arrays(ranks, file, out, around, box, &stored, err), err);
  H5Fclose(file);
  if (st == OK) st = stored_mesh_checksum(ranks, out, around, box, &found, err);
  if (st == OK && found != stored) st = fail(err, BAD_INPUT, "the checksum of its mesh is wrong");
  return st == OK && ranks == NULL ? mesh_connect_rows(out, err) : st;
}
