#include "meshes/puml_write.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "hdf5/h5_file.h"
#include "mesh/geometry.h"
#include "meshes/mesh_source.h"
#include "text/new_file.h"
#include "text/path.h"
#include "text/xdmf.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { BYTE_BITS = 8, LARGEST_PACKED_CODE = 255 };

static int32_t code_of(boundary kind) {
  static const int32_t codes[] = {[BOUNDARY_FREE_SURFACE] = CODE_FREE,
                                  [BOUNDARY_ABSORBING] = CODE_ABSORBING,
                                  [BOUNDARY_PERIODIC] = CODE_PERIODIC,
                                  [BOUNDARY_SEA_SURFACE] = CODE_GRAVITY};
  return boundary_is_fault(kind) ? boundary_fault_tag(kind) : codes[kind];
}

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
    const int32_t code = codes ? codes[CELL_FACES * cell + face] : code_of(m->boundary[cell][face]);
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
      const local_index a = first_copy(t->identify, own[k]);
      const local_index b = first_copy(t->identify, other[k]);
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

static void add_contents(h5_file *f, const mesh *m, const tables *t) {
  const int codes = t->is_packed ? 1 : CELL_FACES;
  h5_add_dataset(f, "geometry", h5_table_shape(H5_DOUBLE, m->vertex_count, 3), m->vertices);
  h5_add_converted(f, "connect", h5_table_shape(H5_UINT64, m->cell_count, 4), H5_INT32, t->connect);
  h5_add_dataset(f, "group", h5_table_shape(H5_INT32, m->cell_count, 1), m->group);
  h5_add_dataset(f, "boundary", h5_table_shape(H5_INT32, m->cell_count, codes), t->boundary);
  if (t->is_periodic)
    h5_add_converted(f, "identify", h5_table_shape(H5_UINT64, m->vertex_count, 1), H5_INT32, t->identify);
  if (padding_exists(t->around))
    h5_add_dataset(f, PUML_PADDING, h5_table_shape(H5_DOUBLE, PADDING_NUMBERS, 1), t->around);
  /* SeisSol reads only strings of variable length. */
  h5_set_variable_text(f, "/", "boundary-format", t->is_packed ? "i32" : "i32x4");
  h5_set_variable_text(f, "/", "topology-format", t->is_periodic ? "identify-vertex" : "geometric");
  h5_set(f, "/", "seissolc-format-version", (h5_shape){.type = H5_INT32}, &(int32_t){PUML_FORMAT_VERSION});
}

static status write_hdf5(FILE *stream, const mesh *m, const tables *t, error *err) {
  h5_file *f = h5_create_in_memory();
  if (f == NULL) return fail_memory(err);
  add_contents(f, m, t);
  const bool is_copied = h5_copy_image(f, stream);
  h5_close(f);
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
  TRY(check_is_new(path, err));
  return check_is_new(*out, err);
}

static status write_files(const char *path, const char *xdmf, const mesh *m, const tables *t, error *err) {
  FILE *stream = NULL;
  TRY(new_file_open(path, &stream, err));
  TRY(new_file_close(path, stream, write_hdf5(stream, m, t, err), err));
  status st = new_file_open(xdmf, &stream, err);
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
