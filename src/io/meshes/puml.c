/* PUML, SeisSol's mesh format: one HDF5 file with /geometry, /connect, /group and /boundary. */
#include "meshes/mesh_source.h"

#include "base/alloc.h"
#include "mesh/build.h"
#include "meshes/mesh_file.h"
#include "meshes/puml_write.h"

#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REWRITE "write the mesh again with PUMGen"

enum { LONGEST_ATTRIBUTE = 32 };

/* No compression packs more rows than this into a byte. */
static const double MOST_ROWS_PER_BYTE = 256;

typedef struct table {
  const char *name;
  hid_t id;
  hsize_t rows, columns;
  size_t bytes; /* Of one number. */
  bool is_signed;
} table;

enum { GEOMETRY, CONNECT, GROUP, CODES, TABLES };

static status open_table(hid_t file, table *t, bool whole_numbers, error *err) {
  t->id = H5Dopen2(file, t->name, H5P_DEFAULT);
  if (t->id < 0) return fail(err, BAD_INPUT, "there is no dataset %s, so this is not a PUML mesh; " REWRITE, t->name);
  const hid_t space = H5Dget_space(t->id), type = H5Dget_type(t->id);
  const int rank = H5Sget_simple_extent_ndims(space);
  hsize_t shape[2] = {0, 1}, file_bytes = 0;
  if (rank == 1 || rank == 2) H5Sget_simple_extent_dims(space, shape, NULL);
  const H5T_class_t kind = H5Tget_class(type);
  t->rows = shape[0];
  t->columns = shape[1];
  t->bytes = H5Tget_size(type);
  t->is_signed = kind == H5T_INTEGER && H5Tget_sign(type) != H5T_SGN_NONE;
  H5Sclose(space);
  H5Tclose(type);
  H5Fget_filesize(file, &file_bytes);
  if (t->rows == 0 || t->bytes > sizeof(int64_t) || (kind != H5T_INTEGER && (whole_numbers || kind != H5T_FLOAT)))
    return fail(err, BAD_INPUT, "%s is not a table of %snumbers; " REWRITE, t->name, whole_numbers ? "whole " : "");
  if ((double)t->rows > MOST_ROWS_PER_BYTE * (double)file_bytes)
    return fail(err, BAD_INPUT, "%s claims %llu rows, more than the file can hold; " REWRITE, t->name,
                (unsigned long long)t->rows);
  return OK;
}

typedef struct row_run {
  hsize_t first, count, total;
} row_run;

static row_run rows_of(const comm *ranks, hsize_t total) {
  const id_run own = runs_even(ranks, (int64_t)total);
  return (row_run){(hsize_t)own.first, (hsize_t)own.count, total};
}

/* The transfer is independent, so a rank that has failed, or has nothing to read, keeps no other waiting. */
static bool read_rows(const table *t, row_run rows, hid_t type, void *values) {
  if (rows.count == 0) return true;
  const hsize_t start[2] = {rows.first, 0}, shape[2] = {rows.count, t->columns};
  const hid_t in_file = H5Dget_space(t->id);
  const hid_t in_memory = H5Screate_simple(H5Sget_simple_extent_ndims(in_file), shape, NULL);
  const bool read = H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, shape, NULL) >= 0 &&
                    H5Dread(t->id, type, in_memory, in_file, H5P_DEFAULT, values) >= 0;
  H5Sclose(in_memory);
  H5Sclose(in_file);
  return read;
}

static status read_table(const table *t, row_run rows, hsize_t columns, hid_t type, void *values, error *err) {
  if (t->rows != rows.total || t->columns != columns)
    return fail(err, BAD_INPUT, "%s has %llu x %llu numbers, not %llu x %llu; " REWRITE, t->name,
                (unsigned long long)t->rows, (unsigned long long)t->columns, (unsigned long long)rows.total,
                (unsigned long long)columns);
  if (!read_rows(t, rows, type, values))
    return fail(err, BAD_INPUT, "%s is damaged, or needs a filter that this HDF5 lacks; " REWRITE, t->name);
  return OK;
}

/* A string on the root group, of fixed or variable length: empty if it is absent, and "?" if it cannot be read. */
static void read_attribute(hid_t file, const char *name, char value[LONGEST_ATTRIBUTE]) {
  memset(value, 0, LONGEST_ATTRIBUTE);
  if (H5Aexists(file, name) == 0) return;
  value[0] = '?';
  const hid_t attribute = H5Aopen(file, name, H5P_DEFAULT), type = H5Aget_type(attribute);
  const hid_t space = H5Aget_space(attribute);
  if (H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1) {
    char *text = NULL;
    if (H5Tis_variable_str(type) > 0) {
      if (H5Aread(attribute, type, (void *)&text) >= 0 && text) snprintf(value, LONGEST_ATTRIBUTE, "%s", text);
      H5free_memory(text);
    } else if (H5Tget_size(type) < LONGEST_ATTRIBUTE) {
      H5Aread(attribute, type, value);
    }
  }
  value[strcspn(value, " ")] = 0;
  H5Sclose(space);
  H5Tclose(type);
  H5Aclose(attribute);
}

/* The bits of each code, when a cell's four are packed into one number; 0 when they are not. */
static status find_packing(hid_t file, const table *codes, int *bits, error *err) {
  char format[LONGEST_ATTRIBUTE];
  read_attribute(file, "boundary-format", format);
  const char *likely = codes->columns > 1 ? "i32x4" : codes->bytes > sizeof(int32_t) ? "i64" : "i32";
  const char *name = format[0] ? format : likely;
  *bits = strcmp(name, "i32") == 0 ? 8 : strcmp(name, "i64") == 0 ? 16 : 0;
  if (*bits > 0 || strcmp(name, "i32x4") == 0) return OK;
  return fail(err, BAD_INPUT, "boundary-format is `%s`, not i32, i64 or i32x4; " REWRITE, name);
}

static status read_codes(hid_t file, const table *codes, row_run cells, mesh_source *out, error *err) {
  const mesh *m = &out->mesh;
  int bits;
  status st = find_packing(file, codes, &bits, err);
  if (st != OK) return st;
  const int columns = bits > 0 ? 1 : CELL_FACES;
  uint64_t *values = alloc_array((int64_t)m->cell_count * columns, sizeof *values);
  if (!values) return fail_memory(err);
  /* A change of sign would clamp the number, and lose the last face's code. */
  const hid_t type = codes->is_signed ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
  st = read_table(codes, cells, (hsize_t)columns, type, values, err);
  for (local_index side = 0; side < CELL_FACES * m->cell_count && st == OK; side++) {
    const local_index cell = side / CELL_FACES, f = side % CELL_FACES;
    const uint64_t code = bits > 0 ? (values[cell] >> bits * f) & ((1U << bits) - 1) : values[side];
    local_index face[3];
    mesh_side_vertices(m, CELL_FACES * cell + PUML_OPPOSITE[f], face);
    if (code > INT32_MAX)
      st = fail(err, BAD_INPUT, "cell %d has the boundary code %lld; " REWRITE, cell, (long long)code);
    else
      st = mesh_source_add_face(out, face, (int32_t)code, err);
    if (st == OK && code != 0) out->faces[out->face_count - 1].cell = cell;
  }
  free(values);
  return st;
}

static status read_file(const comm *ranks, hid_t file, table t[TABLES], mesh_source *out, error *err) {
  static const char too_large[] = "use a coarser mesh, or more ranks and machines, for --check too";
  status st = OK;
  for (int i = 0; i < TABLES && st == OK; i++) st = open_table(file, &t[i], i != GEOMETRY, err);
  mesh *m = &out->mesh;
  if (st == OK) st = mesh_check_sliced_size(ranks, (double)t[CONNECT].rows, (double)t[GEOMETRY].rows, too_large, err);
  if (st != OK) return st;
  const row_run cells = rows_of(ranks, t[CONNECT].rows), vertices = rows_of(ranks, t[GEOMETRY].rows);
  st = mesh_allocate(m, (local_index)cells.count, (local_index)vertices.count, err);
  if (st == OK) st = read_table(&t[GEOMETRY], vertices, 3, H5T_NATIVE_DOUBLE, m->vertices, err);
  if (st == OK) st = read_table(&t[CONNECT], cells, 4, H5T_NATIVE_INT32, m->cells, err);
  if (st == OK) st = read_table(&t[GROUP], cells, 1, H5T_NATIVE_INT32, m->group, err);
  if (st == OK) st = read_codes(file, &t[CODES], cells, out, err);
  if (st != OK) return st;
  char topology[LONGEST_ATTRIBUTE];
  read_attribute(file, "topology-format", topology);
  out->untagged_is_periodic = strcmp(topology, "identify-face") == 0 || strcmp(topology, "identify-vertex") == 0;
  out->tag_word = "code";
  return OK;
}

static hid_t open_file(const comm *ranks, const char *path) {
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  if (comm_size(ranks) > 1) H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
  const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
  H5Pclose(access);
  return file;
}

static status open_and_read(const comm *ranks, const char *path, mesh_source *out, error *err) {
  const hid_t file = open_file(ranks, path);
  if (file < 0)
    return fail(err, BAD_INPUT, "HDF5 cannot open the file: it is damaged, cut short or still being written; " REWRITE);
  table tables[TABLES] = {[GEOMETRY] = {.name = "/geometry"},
                          [CONNECT] = {.name = "/connect"},
                          [GROUP] = {.name = "/group"},
                          [CODES] = {.name = "/boundary"}};
  const status st = read_file(ranks, file, tables, out, err);
  for (int i = 0; i < TABLES; i++)
    if (tables[i].id > 0) H5Dclose(tables[i].id);
  H5Fclose(file);
  return st;
}

/* HDF5 would print its own account of every failure. */
static void silence_hdf5(void) { H5Eset_auto2(H5E_DEFAULT, NULL, NULL); }

bool puml_is_hdf5(const char *path) {
  silence_hdf5();
  return H5Fis_hdf5(path) > 0;
}

status puml_read_rows(const comm *ranks, const char *path, mesh_source *out, error *err) {
  silence_hdf5();
  return name_file(open_and_read(ranks, path, out, err), path, err);
}

status puml_read(const char *path, mesh_source *out, error *err) { return puml_read_rows(NULL, path, out, err); }

/* For a look at the file by one rank. Every call of HDF5 fails harmlessly on the result if it is no PUML file. */
static hid_t open_alone(const char *path) {
  char *puml = NULL;
  error unused;
  silence_hdf5();
  const hid_t file = puml_find(path, &puml, &unused) == OK ? open_file(NULL, puml) : H5I_INVALID_HID;
  free(puml);
  return file;
}

padding mesh_file_padding(const char *path) {
  padding around = {0};
  const hid_t file = open_alone(path), set = H5Dopen2(file, PUML_PADDING, H5P_DEFAULT), space = H5Dget_space(set);
  if (H5Sget_simple_extent_npoints(space) == PADDING_NUMBERS)
    H5Dread(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, &around);
  H5Sclose(space);
  H5Dclose(set);
  H5Fclose(file);
  return around;
}

double mesh_file_cell_count(const char *path) {
  const hid_t file = open_alone(path);
  table cells = {.name = "/connect"};
  error unused;
  const bool is_known = open_table(file, &cells, true, &unused) == OK;
  H5Dclose(cells.id);
  H5Fclose(file);
  return is_known ? (double)cells.rows : 0;
}
