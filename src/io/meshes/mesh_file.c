#include "meshes/mesh_file.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "hdf5/h5_input.h"
#include "mesh/build.h"
#include "mesh/overlap.h"
#include "mesh/periodic.h"
#include "mesh/upright.h"
#include "meshes/mesh_codes.h"
#include "meshes/mesh_source.h"
#include "meshes/mesh_tags.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file's format is told from this many bytes at its start, not from its name. */
enum { HEAD_BYTES = 4096 };

typedef struct file_facts {
  enum { FORMAT_PUML, FORMAT_XDMF, FORMAT_GMSH } format;
  int64_t size;
} file_facts;

static status check_file(const char *path, int64_t *size, error *err) {
  struct stat facts;
  if (stat(path, &facts) != 0 || access(path, R_OK) != 0)
    return fail_at(err, BAD_INPUT, path, 0, "cannot open the mesh: %s; check the path", strerror(errno));
  if (!S_ISREG(facts.st_mode))
    return fail_at(err, BAD_INPUT, path, 0, "this is a folder, pipe or device; name a mesh file");
  *size = facts.st_size;
  return OK;
}

/* The first `size` bytes of the file and a 0. Free *text after a failure too. */
static status load(const char *path, int64_t size, char **text, error *err) {
  *text = alloc_array(size + 1, 1);
  if (!*text) return fail_memory(err);
  FILE *file = fopen(path, "rb");
  const bool whole = file && fread(*text, 1, (size_t)size, file) == (size_t)size;
  if (file) fclose(file);
  return whole ? OK : fail_at(err, BAD_INPUT, path, 0, "cannot read the whole file; is it still being written?");
}

/* Refuses a file that is no mesh. */
static status inspect(const char *path, file_facts *out, error *err) {
  out->format = FORMAT_PUML;
  status st = check_file(path, &out->size, err);
  if (st != OK || h5_is_hdf5(path)) return st;
  char *head = NULL;
  st = load(path, min_int64(out->size, HEAD_BYTES), &head, err);
  if (st == OK) out->format = strstr(head, "$MeshFormat") ? FORMAT_GMSH : FORMAT_XDMF;
  if (st == OK && out->format == FORMAT_XDMF && !strstr(head, "<Xdmf"))
    st = fail_at(err, BAD_INPUT, path, 0,
                 "the file is %s; give a PUML mesh (.h5, .xdmf) or a Gmsh mesh (.msh, version 2.2 or 4.1), which "
                 "`gmsh -3` makes from a .geo file",
                 out->size == 0 ? "empty" : "not a mesh in a known format");
  free(head);
  return st;
}

static status follow_xdmf(const char *path, int64_t size, char **target, error *err) {
  char *text = NULL;
  status st = load(path, size, &text, err);
  if (st == OK) st = xdmf_find_puml(path, text, target, err);
  free(text);
  return st;
}

static status read_through_xdmf(const char *path, int64_t size, mesh_source *out, error *err) {
  char *target = NULL;
  TRY(follow_xdmf(path, size, &target, err));
  status st = check_file(target, &size, err);
  if (st == OK) st = puml_read(target, out, err);
  free(target);
  return st == OK ? OK : fail_at(err, st, path, 0, "it points to %s", err->message);
}

static status read_gmsh(const char *path, int64_t size, mesh_source *out, error *err) {
  const double machine = (double)alloc_machine_bytes();
  if (2 * (double)size > machine) /* The mesh takes more than its file. */
    return fail_at(err, BAD_INPUT, path, 0, "its %.1f GB are too many for this machine's %.1f; " GMSH_TOO_LARGE,
                   (double)size / 1e9, machine / 1e9);
  char *text = NULL;
  status st = load(path, size, &text, err);
  if (st == OK) st = gmsh_read(path, text, size, out, err);
  free(text);
  return st;
}

/* Reads a file of any format, and connects its cells. */
static status read_source(const char *path, mesh_checks checks, mesh_source *out, error *err) {
  file_facts file;
  status st = inspect(path, &file, err);
  if (st != OK) return st;
  switch (file.format) {
  case FORMAT_PUML: st = puml_read(path, out, err); break;
  case FORMAT_XDMF: st = read_through_xdmf(path, file.size, out, err); break;
  case FORMAT_GMSH: st = read_gmsh(path, file.size, out, err); break;
  }
  if (st != OK) return st;
  st = mesh_connect(&out->mesh, err);
  if (checks == MESH_MAY_BE_PIECES) out->only_partition = 0;
  if (st == OK && checks == MESH_MUST_BE_JOINED) st = mesh_check_overlap(NULL, &(mesh_slice){.mesh = out->mesh}, err);
  return name_file(st, path, err);
}

status puml_find(const char *path, char **out, error *err) {
  *out = NULL;
  file_facts file;
  TRY(inspect(path, &file, err));
  if (file.format == FORMAT_GMSH) return fail_at(err, BAD_INPUT, path, 0, "this is not a PUML mesh");
  if (file.format == FORMAT_PUML) {
    *out = strdup(path);
    return *out ? OK : fail_memory(err);
  }
  TRY(follow_xdmf(path, file.size, out, err));
  TRY(inspect(*out, &file, err));
  return file.format != FORMAT_PUML ? fail_at(err, BAD_INPUT, *out, 0, "this is not an HDF5 file") : OK;
}

status mesh_file_read(const char *path, const boundary_rule *rules, int rule_count, mesh_checks checks, mesh *out,
                      error *err) {
  mesh_source source = {0};
  *out = (mesh){0};
  status st = read_source(path, checks, &source, err);
  if (st == OK) st = mesh_tags_apply(path, &source, rules, rule_count, err);
  if (st == OK) st = name_file(mesh_join_periodic(&source.mesh, err), path, err);
  if (st == OK) st = mesh_drop_unused_vertices(&source.mesh, err);
  if (st == OK) {
    *out = source.mesh;
    source.mesh = (mesh){0};
  }
  mesh_source_free(&source);
  return st;
}

bool mesh_file_is_mesh(const char *path) {
  error unused;
  file_facts file;
  return inspect(path, &file, &unused) == OK;
}

status mesh_file_read_codes(const char *path, mesh *out, int32_t **codes, error *err) {
  mesh_source source = {0};
  status st = read_source(path, MESH_MUST_BE_JOINED, &source, err);
  *codes = alloc_array((int64_t)CELL_FACES * source.mesh.cell_count, sizeof **codes);
  if (st == OK) st = *codes ? name_file(mesh_codes_find(&source, *codes, err), path, err) : fail_memory(err);
  if (st == OK) st = mesh_drop_unused_vertices(&source.mesh, err);
  *out = source.mesh;
  source.mesh = (mesh){0};
  mesh_source_free(&source);
  return st;
}

bool mesh_file_is_upside_down(const char *path) {
  mesh m = {0};
  int32_t *codes = NULL;
  error unused;
  const bool is_read = mesh_file_read_codes(path, &m, &codes, &unused) == OK;
  for (local_index side = 0; side < CELL_FACES * m.cell_count && is_read; side++) {
    const bool is_free = codes[side] == CODE_FREE || codes[side] == CODE_GRAVITY;
    if (mesh_neighbour_side(&m, side) == NO_SIDE)
      mesh_set_boundary(&m, side, is_free ? BOUNDARY_FREE_SURFACE : BOUNDARY_ABSORBING);
  }
  const bool is_upside_down = is_read && mesh_is_upside_down(NULL, &m);
  free(codes);
  mesh_free(&m);
  return is_upside_down;
}
