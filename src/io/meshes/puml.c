/* PUML, SeisSol's mesh format: one HDF5 file with /geometry, /connect, /group and /boundary. */
#include "meshes/mesh_source.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "hdf5/h5_input.h"
#include "mesh/build.h"
#include "meshes/mesh_file.h"
#include "meshes/puml_write.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define REWRITE "write the mesh again with PUMGen"

/* No compression packs more rows than this into a byte. */
static const double MOST_ROWS_PER_BYTE = 256;

typedef struct table {
  const char *name;
  int64_t rows, columns;
  size_t bytes; /* Of one number. */
  bool is_signed;
} table;

static status find_table(const h5_file *file, const char *name, bool whole_numbers, table *out, error *err) {
  const h5_dataset d = h5_describe(file, name);
  if (d.axes < 0) return fail(err, BAD_INPUT, "there is no dataset %s, so this is not a PUML mesh; " REWRITE, name);
  *out = (table){name, d.size[0], d.size[1], d.bytes, d.kind == H5_SIGNED};
  const bool has_numbers = d.kind != H5_OTHER && d.bytes <= sizeof(int64_t) && !(whole_numbers && d.kind == H5_REAL);
  if (!h5_is_table(&d) || out->rows == 0 || !has_numbers)
    return fail(err, BAD_INPUT, "%s is not a table of %snumbers; " REWRITE, name, whole_numbers ? "whole " : "");
  if ((double)out->rows > MOST_ROWS_PER_BYTE * (double)h5_file_bytes(file))
    return fail(err, BAD_INPUT, "%s claims %" PRId64 " rows, more than the file can hold; " REWRITE, name, out->rows);
  return OK;
}

/* This rank's even run of the rows, which must be `rows` in all. */
static status read_table(const h5_file *file, const table *t, int64_t rows, int columns, h5_type type, void *values,
                         error *err) {
  if (t->rows != rows || t->columns != columns)
    return fail(err, BAD_INPUT, "%s has %" PRId64 " x %" PRId64 " numbers, not %" PRId64 " x %d; " REWRITE, t->name,
                t->rows, t->columns, rows, columns);
  const id_run own = runs_even(h5_ranks(file), rows);
  if (h5_read_rows(file, t->name, own.first, own.count, type, values)) return OK;
  return fail(err, BAD_INPUT, "%s is damaged, or needs a filter that this HDF5 lacks; " REWRITE, t->name);
}

/* Python scripts store codes that are packed for 32 bits in 64. Every rank looks at the same rows, to decide alike. */
static bool uses_upper_half(const h5_file *file, const table *codes) {
  enum { ROWS = 4096 };
  uint64_t values[ROWS];
  for (int64_t first = 0; first < codes->rows; first += ROWS) {
    const int64_t count = min_int64(ROWS, codes->rows - first);
    if (!h5_read_rows(file, codes->name, first, count, codes->is_signed ? H5_INT64 : H5_UINT64, values)) return true;
    for (int64_t i = 0; i < count; i++) {
      if (values[i] > UINT32_MAX) return true;
    }
  }
  return false;
}

static const char *likely_format(const h5_file *file, const table *codes) {
  if (codes->columns > 1) return "i32x4";
  return codes->columns == 1 && codes->bytes > sizeof(int32_t) && uses_upper_half(file, codes) ? "i64" : "i32";
}

/* The bits of each code, when a cell's four are packed into one number; 0 when they are not. */
static status find_packing(const h5_file *file, const table *codes, int *bits, error *err) {
  const h5_word stated = h5_find_word(file, "boundary-format");
  const char *name = stated.text[0] != '\0' ? stated.text : likely_format(file, codes);
  *bits = 0;
  if (strcmp(name, "i32") == 0) *bits = 8;
  if (strcmp(name, "i64") == 0) *bits = 16;
  if (*bits > 0 || strcmp(name, "i32x4") == 0) return OK;
  return fail(err, BAD_INPUT, "boundary-format is `%s`, not i32, i64 or i32x4; " REWRITE, name);
}

static status add_faces(const uint64_t *values, int bits, mesh_source *out, error *err) {
  const mesh *m = &out->mesh;
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    const local_index cell = side / CELL_FACES;
    const local_index f = side % CELL_FACES;
    const uint64_t code = bits > 0 ? (values[cell] >> bits * f) & ((1U << bits) - 1) : values[side];
    if (code > INT32_MAX)
      return fail(err, BAD_INPUT, "cell %d has the boundary code %lld; " REWRITE, cell, (long long)code);
    local_index face[3];
    mesh_side_vertices(m, CELL_FACES * cell + PUML_OPPOSITE[f], face);
    TRY(mesh_source_add_face(out, face, (int32_t)code, err));
    if (code != 0) out->faces[out->face_count - 1].cell = cell;
  }
  return OK;
}

static status read_codes(const h5_file *file, const table *codes, int64_t cells, mesh_source *out, error *err) {
  int bits = 0;
  TRY(find_packing(file, codes, &bits, err));
  const int columns = bits > 0 ? 1 : CELL_FACES;
  uint64_t *values = alloc_array((int64_t)out->mesh.cell_count * columns, sizeof *values);
  if (values == NULL) return fail_memory(err);
  /* A change of sign would clamp the number, and lose the last face's code. */
  status st = read_table(file, codes, cells, columns, codes->is_signed ? H5_INT64 : H5_UINT64, values, err);
  if (st == OK) st = add_faces(values, bits, out, err);
  free(values);
  return st;
}

static status read_file(const h5_file *file, mesh_source *out, error *err) {
  static const char too_large[] = "use a coarser mesh, or more ranks and machines, for --check too";
  if (file == NULL)
    return fail(err, BAD_INPUT, "HDF5 cannot open the file: it is damaged, cut short or still being written; " REWRITE);
  const comm *ranks = h5_ranks(file);
  table vertices, cells, groups, codes;
  TRY(find_table(file, "/geometry", false, &vertices, err));
  TRY(find_table(file, "/connect", true, &cells, err));
  TRY(find_table(file, "/group", true, &groups, err));
  TRY(find_table(file, "/boundary", true, &codes, err));
  TRY(mesh_check_sliced_size(ranks, (double)cells.rows, (double)vertices.rows, too_large, err));
  mesh *m = &out->mesh;
  const id_run own_cells = runs_even(ranks, cells.rows);
  const id_run own_vertices = runs_even(ranks, vertices.rows);
  TRY(mesh_allocate(m, (local_index)own_cells.count, (local_index)own_vertices.count, err));
  TRY(read_table(file, &vertices, vertices.rows, 3, H5_DOUBLE, m->vertices, err));
  TRY(read_table(file, &cells, cells.rows, 4, H5_INT32, m->cells, err));
  TRY(read_table(file, &groups, cells.rows, 1, H5_INT32, m->group, err));
  TRY(read_codes(file, &codes, cells.rows, out, err));
  const h5_word topology = h5_find_word(file, "topology-format");
  out->untagged_is_periodic =
      strcmp(topology.text, "identify-face") == 0 || strcmp(topology.text, "identify-vertex") == 0;
  out->lists_sides = true;
  out->tag_word = "code";
  return OK;
}

status puml_read_rows(const comm *ranks, const char *path, mesh_source *out, error *err) {
  h5_file *file = h5_open_input(ranks, path);
  const status st = read_file(file, out, err);
  h5_close(file);
  return name_file(st, path, err);
}

status puml_read(const char *path, mesh_source *out, error *err) { return puml_read_rows(NULL, path, out, err); }

/* For a look at the file by one rank. NULL if it is no PUML file. */
static h5_file *open_alone(const char *path) {
  char *puml = NULL;
  error unused;
  h5_file *file = puml_find(path, &puml, &unused) == OK ? h5_open_input(NULL, puml) : NULL;
  free(puml);
  return file;
}

padding mesh_file_padding(const char *path) {
  padding around = {0};
  h5_file *file = open_alone(path);
  if (h5_describe(file, PUML_PADDING).count == PADDING_NUMBERS) h5_read_all(file, PUML_PADDING, H5_DOUBLE, &around);
  h5_close(file);
  return around;
}

double mesh_file_cell_count(const char *path) {
  h5_file *file = open_alone(path);
  table cells;
  error unused;
  const bool is_known = find_table(file, "/connect", true, &cells, &unused) == OK;
  h5_close(file);
  return is_known ? (double)cells.rows : 0;
}
