#include "meshes/puml_write.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/geometry.h"
#include "meshes/mesh_source.h"
#include "text/new_file.h"
#include "text/path.h"
#include "text/xdmf.h"

#include <hdf5.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { BYTE_BITS = 8, LARGEST_PACKED_CODE = 255, MEMORY_STEP = 1 << 20 };

static const int32_t BOUNDARY_CODES[] = {
    [BOUNDARY_FREE_SURFACE] = CODE_FREE, [BOUNDARY_ABSORBING] = CODE_ABSORBING, [BOUNDARY_PERIODIC] = CODE_PERIODIC};

typedef struct tables {
  local_index (*connect)[4];
  uint32_t *boundary; /* A number for each cell if the codes are packed, or else four. */
  bool is_packed, is_periodic;
  local_index *identify; /* For each vertex, the first of its periodic copies. */
  const padding *around;
} tables;

/* SeisSol needs a positive volume, and codes move with the vertices that they lie opposite. */
static void fill_cell(const mesh *m, const int32_t *codes, local_index cell, tables *t) {
  const bool turn = mesh_cell_signed_volume(m, cell) < 0;
  const int from[4] = {0, 1, turn ? 3 : 2, turn ? 2 : 3};
  for (int k = 0; k < 4; k++) {
    const int face = from[PUML_OPPOSITE[k]];
    const int32_t code = codes ? codes[CELL_FACES * cell + face] : BOUNDARY_CODES[m->boundary[cell][face]];
    t->connect[cell][k] = m->cells[cell][from[k]];
    if (t->is_packed)
      t->boundary[cell] |= (uint32_t)code << BYTE_BITS * k;
    else
      t->boundary[CELL_FACES * cell + k] = (uint32_t)code;
  }
}

static local_index first_copy(const local_index *identify, local_index vertex) {
  while (identify[vertex] != vertex) vertex = identify[vertex];
  return vertex;
}

static void identify_copies(const mesh *m, tables *t) {
  for (local_index vertex = 0; vertex < m->vertex_count; vertex++) t->identify[vertex] = vertex;
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    if (mesh_boundary(m, side) != BOUNDARY_PERIODIC) continue;
    local_index own[3], other[3];
    mesh_side_vertices(m, side, own);
    mesh_side_vertices(m, mesh_neighbour_side(m, side), other);
    for (int k = 0; k < 3; k++) {
      const local_index a = first_copy(t->identify, own[k]), b = first_copy(t->identify, other[k]);
      t->identify[max_int(a, b)] = min_int(a, b);
    }
    t->is_periodic = true;
  }
  for (local_index vertex = 0; vertex < m->vertex_count; vertex++)
    t->identify[vertex] = first_copy(t->identify, vertex);
}

static status fill_tables(const mesh *m, const int32_t *codes, tables *t, error *err) {
  t->is_packed = true;
  for (local_index side = 0; codes && side < CELL_FACES * m->cell_count; side++)
    t->is_packed &= codes[side] <= LARGEST_PACKED_CODE;
  t->connect = alloc_array(m->cell_count, sizeof *t->connect);
  t->boundary = alloc_array(m->cell_count, (t->is_packed ? 1 : CELL_FACES) * sizeof *t->boundary);
  t->identify = alloc_array(m->vertex_count, sizeof *t->identify);
  if (!t->connect || !t->boundary || !t->identify) return fail_memory(err);
  for (local_index cell = 0; cell < m->cell_count; cell++) fill_cell(m, codes, cell, t);
  identify_copies(m, t);
  return OK;
}

/* The values are int32_t, unless they are stored as doubles. Without time stamps, equal meshes give equal files. */
static bool add_table(hid_t file, const char *name, local_index rows, int columns, hid_t stored, const void *values) {
  const hid_t space = H5Screate_simple(columns > 1 ? 2 : 1, (hsize_t[]){(hsize_t)rows, (hsize_t)columns}, NULL);
  const hid_t options = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_obj_track_times(options, false);
  const hid_t set = H5Dcreate2(file, name, stored, space, H5P_DEFAULT, options, H5P_DEFAULT);
  const hid_t type = H5Tget_class(stored) == H5T_FLOAT ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT32;
  const bool written = H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
  H5Dclose(set);
  H5Pclose(options);
  H5Sclose(space);
  return written;
}

static bool add_attribute(hid_t file, const char *name, hid_t type, const void *value) {
  const hid_t space = H5Screate(H5S_SCALAR), attribute = H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  const bool written = H5Awrite(attribute, type, value) >= 0;
  H5Aclose(attribute);
  H5Sclose(space);
  return written;
}

/* SeisSol reads only strings of variable length. */
static bool add_text(hid_t file, const char *name, const char *text) {
  const hid_t type = H5Tcopy(H5T_C_S1);
  const bool written = H5Tset_size(type, H5T_VARIABLE) >= 0 && add_attribute(file, name, type, (const void *)&text);
  H5Tclose(type);
  return written;
}

static bool add_contents(hid_t file, const mesh *m, const tables *t) {
  return add_table(file, "geometry", m->vertex_count, 3, H5T_IEEE_F64LE, m->vertices) &&
         add_table(file, "connect", m->cell_count, 4, H5T_STD_U64LE, t->connect) &&
         add_table(file, "group", m->cell_count, 1, H5T_STD_I32LE, m->group) &&
         add_table(file, "boundary", m->cell_count, t->is_packed ? 1 : CELL_FACES, H5T_STD_I32LE, t->boundary) &&
         (!t->is_periodic || add_table(file, "identify", m->vertex_count, 1, H5T_STD_U64LE, t->identify)) &&
         (!padding_exists(t->around) || add_table(file, PUML_PADDING, PADDING_NUMBERS, 1, H5T_IEEE_F64LE, t->around)) &&
         add_text(file, "boundary-format", t->is_packed ? "i32" : "i32x4") &&
         add_text(file, "topology-format", t->is_periodic ? "identify-vertex" : "geometric") &&
         add_attribute(file, "seissolc-format-version", H5T_NATIVE_INT, &(int){PUML_FORMAT_VERSION});
}

/* HDF5 builds the file in memory, since it does not recover from a full disk. */
static status write_hdf5(FILE *stream, const mesh *m, const tables *t, error *err) {
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_fapl_core(access, MEMORY_STEP, false);
  const hid_t file = H5Fcreate("/dev/null/mesh", H5F_ACC_TRUNC, H5P_DEFAULT, access); /* No file can have the name. */
  const bool is_built = add_contents(file, m, t) && H5Fflush(file, H5F_SCOPE_LOCAL) >= 0;
  const ssize_t size = is_built ? H5Fget_file_image(file, NULL, 0) : -1;
  void *image = size > 0 ? alloc_array(size, 1) : NULL;
  const bool is_copied = image && H5Fget_file_image(file, image, (size_t)size) == size;
  H5Fclose(file);
  H5Pclose(access);
  if (is_copied) fwrite(image, 1, (size_t)size, stream);
  free(image);
  return is_copied ? OK : fail_memory(err);
}

static void write_xdmf(FILE *stream, const char *name, const mesh *m, const tables *t) {
  xdmf_begin(stream);
  xdmf_begin_grid(stream, "mesh", (xdmf_dataset){name, "connect", XDMF_INT64, m->cell_count, 4},
                  (xdmf_dataset){name, "geometry", XDMF_DOUBLE, m->vertex_count, 3});
  xdmf_attribute(stream, "group", XDMF_AT_CELLS, (xdmf_dataset){name, "group", XDMF_INT32, m->cell_count, 1});
  if (t->is_packed)
    xdmf_attribute(stream, "boundary", XDMF_AT_CELLS, (xdmf_dataset){name, "boundary", XDMF_INT32, m->cell_count, 1});
  xdmf_end_grid(stream);
  xdmf_end(stream);
}

/* Of a name without its ending, if it has that. */
static size_t stem_length(const char *name, size_t length, const char *ending) {
  const size_t cut = strlen(ending);
  return length >= cut && strncasecmp(name + length - cut, ending, cut) == 0 ? length - cut : length;
}

/* Makes the file and removes it, which also shows that it can be written. */
static status check_is_new(const char *path, error *err) {
  FILE *file = NULL;
  status st = new_file_open(path, &file, err);
  if (st == OK) st = new_file_close(path, file, st, err);
  if (st == OK) remove(path);
  return st;
}

status puml_name_xdmf(const char *path, char **out, error *err) {
  static const char *const others[] = {".xdmf", ".msh", ".yaml", ".yml"};
  const size_t length = strlen(path);
  *out = NULL;
  for (int i = 0; i < COUNT_OF(others); i++)
    if (stem_length(path, length, others[i]) < length)
      return fail_at(err, BAD_INPUT, path, 0, "the mesh is written as PUML; end its name with .h5");
  if (asprintf(out, "%.*s.xdmf", (int)stem_length(path, stem_length(path, length, ".h5"), ".puml"), path) < 0) {
    *out = NULL;
    return fail_memory(err);
  }
  const status st = check_is_new(path, err);
  return st == OK ? check_is_new(*out, err) : st;
}

static status write_files(const char *path, const char *xdmf, const mesh *m, const tables *t, error *err) {
  FILE *stream = NULL;
  status st = new_file_open(path, &stream, err);
  if (st == OK) st = new_file_close(path, stream, write_hdf5(stream, m, t, err), err);
  if (st != OK) return st;
  st = new_file_open(xdmf, &stream, err);
  if (st == OK) {
    write_xdmf(stream, path_name(path), m, t);
    st = new_file_close(xdmf, stream, OK, err);
  }
  if (st != OK) remove(path);
  return st;
}

status puml_write(const char *path, const mesh *m, const padding *around, const int32_t *codes, error *err) {
  tables t = {.around = around};
  char *xdmf = NULL;
  status st = puml_name_xdmf(path, &xdmf, err);
  if (st == OK) st = fill_tables(m, codes, &t, err);
  if (st == OK) st = write_files(path, xdmf, m, &t, err);
  free(xdmf);
  free(t.connect);
  free(t.boundary);
  free(t.identify);
  return st;
}
