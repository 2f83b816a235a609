#include "setup/stored_mesh.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "hdf5/h5_input.h"
#include "mesh/build.h"

#include <stdlib.h>

status stored_mesh_checksum(const comm *ranks, const mesh *rows, const padding *around, const box_description *box,
                            int64_t *out, error *err) {
  const size_t cells = (size_t)rows->cell_count;
  uint64_t hash = HASH_START;
  TRY(runs_hash(ranks, rows->vertices, (size_t)rows->vertex_count * sizeof *rows->vertices, &hash, err));
  TRY(runs_hash(ranks, rows->cells, cells * sizeof *rows->cells, &hash, err));
  TRY(runs_hash(ranks, rows->group, cells * sizeof *rows->group, &hash, err));
  TRY(runs_hash(ranks, rows->boundary, cells * sizeof *rows->boundary, &hash, err));
  hash = hash_bytes(hash, around, sizeof *around);
  *out = (int64_t)hash_bytes(hash, box->numbers, (size_t)box->count * sizeof *box->numbers);
  return OK;
}

/* 0 if the dataset is absent. */
static int64_t count_of(const h5_file *file, const char *name) { return max_int64(h5_describe(file, name).count, 0); }

typedef struct stored_table {
  const char *name;
  h5_type type;
  int64_t rows, columns;
  id_run wanted; /* Of the rows. */
  void *values;
} stored_table;

static status read_table(const h5_file *file, const stored_table *t, error *err) {
  const h5_dataset d = h5_describe(file, t->name);
  const bool fits = h5_is_table(&d) && d.size[0] == t->rows && d.size[1] == t->columns;
  if (fits && h5_read_rows(file, t->name, t->wanted.first, t->wanted.count, t->type, t->values)) return OK;
  return fail(err, BAD_INPUT, "cannot read %s", t->name);
}

static status read_arrays(const comm *ranks, const h5_file *file, mesh *m, padding *around, box_description *box,
                          int64_t *checksum, error *err) {
  enum { MOST_BOX_NUMBERS = 1 << 24 };
  const int64_t cells = count_of(file, STORED_GROUP);
  const int64_t vertices = count_of(file, STORED_VERTICES) / 3;
  box->count = count_of(file, STORED_BOX);
  if (box->count > MOST_BOX_NUMBERS) return fail(err, BAD_INPUT, "cannot read " STORED_BOX);
  TRY(mesh_check_sliced_size(ranks, (double)cells, (double)vertices,
                             "if its mesh is so large, the file is sound, and needs more machines", err));
  const id_run own_cells = runs_even(ranks, cells);
  const id_run own_vertices = runs_even(ranks, vertices);
  TRY(mesh_allocate_rows(m, (local_index)own_cells.count, (local_index)own_vertices.count, err));
  box->numbers = alloc_array(box->count, sizeof *box->numbers);
  if (box->numbers == NULL) return fail_memory(err);
  const stored_table tables[] = {{STORED_VERTICES, H5_DOUBLE, vertices, 3, own_vertices, m->vertices},
                                 {STORED_CELLS, H5_INT32, cells, 4, own_cells, m->cells},
                                 {STORED_GROUP, H5_INT32, cells, 1, own_cells, m->group},
                                 {STORED_BOUNDARY, H5_UINT8, cells, CELL_FACES, own_cells, m->boundary},
                                 {STORED_PADDING, H5_DOUBLE, PADDING_NUMBERS, 1, {0, PADDING_NUMBERS}, around},
                                 {STORED_BOX, H5_DOUBLE, box->count, 1, {0, box->count}, box->numbers},
                                 {STORED_CHECKSUM, H5_INT64, 1, 1, {0, 1}, checksum}};
  for (int i = 0; i < COUNT_OF(tables); i++) TRY(read_table(file, &tables[i], err));
  return OK;
}

status stored_mesh_read(const comm *ranks, const char *path, mesh *out, padding *around, box_description *box,
                        error *err) {
  h5_file *file = h5_open_input(NULL, path);
  int64_t stored = 0, found = 0;
  const status st = read_arrays(ranks, file, out, around, box, &stored, err);
  h5_close(file);
  TRY(comm_agree(ranks, st, err));
  TRY(stored_mesh_checksum(ranks, out, around, box, &found, err));
  if (found != stored) return fail(err, BAD_INPUT, "the checksum of its mesh is wrong");
  return ranks == NULL ? mesh_connect_rows(out, err) : OK;
}
