#include "meshes/mesh_file.h"

#include "base/alloc.h"
#include "mesh/build.h"
#include "mesh/periodic.h"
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

static status check_file(const char *path, int64_t *size, error *err) {
  struct stat facts;
  if (stat(path, &facts) != 0 || access(path, R_OK) != 0)
    return fail_at(err, BAD_INPUT, path, 0, "cannot open the mesh: %s; check the path", strerror(errno));
  if (!S_ISREG(facts.st_mode))
    return fail_at(err, BAD_INPUT, path, 0, "this is a folder, pipe or device; name a mesh file");
  *size = facts.st_size;
  return OK;
}

/* Replaces *text with the first `size` bytes of the file and a 0. */
static status load(const char *path, int64_t size, char **text, error *err) {
  free(*text);
  *text = alloc_array(size + 1, 1);
  if (!*text) return fail_memory(err);
  FILE *file = fopen(path, "rb");
  const bool whole = file && fread(*text, 1, (size_t)size, file) == (size_t)size;
  if (file) fclose(file);
  return whole ? OK : fail_at(err, BAD_INPUT, path, 0, "cannot read the whole file; is it still being written?");
}

static status read_through_xdmf(const char *path, const char *text, mesh_source *out, error *err) {
  char *target;
  int64_t size;
  status st = xdmf_find_puml(path, text, &target, err);
  if (st != OK) return st;
  st = check_file(target, &size, err);
  if (st == OK) st = puml_read(target, out, err);
  free(target);
  return st == OK ? OK : fail_at(err, st, path, 0, "it points to %s", err->message);
}

static status read_source(const char *path, mesh_source *out, error *err) {
  int64_t size;
  status st = check_file(path, &size, err);
  if (st != OK) return st;
  if (puml_is_hdf5(path)) return puml_read(path, out, err);

  char *text = NULL;
  st = load(path, size < HEAD_BYTES ? size : HEAD_BYTES, &text, err);
  if (st != OK) goto done;
  const bool is_gmsh = strstr(text, "$MeshFormat") != NULL;
  if (!is_gmsh && !strstr(text, "<Xdmf")) {
    st = fail_at(err, BAD_INPUT, path, 0,
                 "the file is %s; give a PUML mesh (.h5, .xdmf) or a Gmsh mesh (.msh, version 2.2 or 4.1), which "
                 "`gmsh -3` makes from a .geo file",
                 size == 0 ? "empty" : "not a mesh in a known format");
    goto done;
  }
  st = load(path, size, &text, err);
  if (st != OK) goto done;
  const int mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  st = is_gmsh ? gmsh_read(path, text + mark, size - mark, out, err) : read_through_xdmf(path, text, out, err);
done:
  free(text);
  return st;
}

status puml_find(const char *path, char **out, error *err) {
  *out = NULL;
  int64_t size;
  status st = check_file(path, &size, err);
  if (st != OK) return st;
  if (puml_is_hdf5(path)) {
    *out = strdup(path);
    return *out ? OK : fail_memory(err);
  }
  char *text = NULL;
  st = load(path, size < HEAD_BYTES ? size : HEAD_BYTES, &text, err);
  if (st == OK && (strstr(text, "$MeshFormat") || !strstr(text, "<Xdmf"))) st = fail(err, BAD_INPUT, "not XDMF");
  if (st == OK) st = load(path, size, &text, err);
  if (st == OK) st = xdmf_find_puml(path, text, out, err);
  if (st == OK) st = check_file(*out, &size, err);
  free(text);
  return st == OK && !puml_is_hdf5(*out) ? fail(err, BAD_INPUT, "not HDF5") : st;
}

static status name_file(status st, const char *path, error *err) {
  return st == OK ? OK : fail_at(err, st, path, 0, "%s", err->message);
}

status mesh_file_read(const char *path, const boundary_rule *rules, int rule_count, mesh *out, error *err) {
  mesh_source source = {0};
  *out = (mesh){0};
  status st = read_source(path, &source, err);
  if (st == OK) st = name_file(mesh_connect(&source.mesh, err), path, err);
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
  int64_t size = 0;
  char *text = NULL;
  if (check_file(path, &size, &unused) != OK) return false;
  const bool is_text_mesh = load(path, size < HEAD_BYTES ? size : HEAD_BYTES, &text, &unused) == OK &&
                            (strstr(text, "$MeshFormat") || strstr(text, "<Xdmf"));
  free(text);
  return is_text_mesh || puml_is_hdf5(path);
}

status mesh_file_read_codes(const char *path, mesh *out, int32_t **codes, error *err) {
  mesh_source source = {0};
  status st = read_source(path, &source, err);
  if (st == OK) st = name_file(mesh_connect(&source.mesh, err), path, err);
  *codes = alloc_array((int64_t)CELL_FACES * source.mesh.cell_count, sizeof **codes);
  if (st == OK) st = *codes ? mesh_tags_to_codes(path, &source, *codes, err) : fail_memory(err);
  if (st == OK) st = mesh_drop_unused_vertices(&source.mesh, err);
  *out = source.mesh;
  source.mesh = (mesh){0};
  mesh_source_free(&source);
  return st;
}
