/* A mesh as its file has it, and the readers that fill one in. Their messages name the file. */
#pragma once

#include "comm/comm.h"
#include "mesh/mesh.h"

/* PUML's codes for a face. */
enum { CODE_FREE = 1, CODE_GRAVITY, CODE_FAULT, CODE_DIRICHLET, CODE_ABSORBING, CODE_PERIODIC, CODE_ANALYTICAL };
enum { CODE_MORE_FAULTS = 65 };

#define GMSH_TOO_LARGE "one rank reads all of a Gmsh file, so convert it to PUML with PUMGen"

/* PUML's face f lies opposite this vertex of its cell. */
static const int PUML_OPPOSITE[CELL_FACES] = {3, 2, 0, 1};

typedef struct tagged_face {
  local_index vertices[3];
  int32_t tag;      /* Not 0. A face may be listed more than once, with the same tag or another. */
  local_index cell; /* The one that lists it, in PUML only. */
  bool is_repeated; /* Set by face_tags_create: it was listed more than once with this tag. */
} tagged_face;

typedef struct tag_name {
  int32_t tag;
  char *name;
} tag_name;

typedef struct mesh_source {
  mesh mesh; /* Ready for mesh_connect(), or for slice_connect() after puml_read_rows. */
  tagged_face *faces;
  int64_t face_count, face_capacity;
  tag_name *names;
  int64_t name_count, name_capacity;
  const char *tag_word;      /* What the format calls a tag. */
  int32_t code_offset;       /* A tag is this much more than its PUML code. */
  int32_t only_partition;    /* That of all the cells; 0 if they have none, and negative if they have several. */
  bool lists_sides;          /* An inner face is listed by each of its cells that has a tag for it. */
  bool untagged_is_periodic; /* The file says that it is periodic, and need not say where. */
} mesh_source;

/* As PUMGen has it, a Gmsh tag below 100 is a code already. */
static inline int32_t mesh_source_code(const mesh_source *source, int32_t tag) {
  return tag >= source->code_offset ? tag - source->code_offset : tag;
}

/* Tag 0 is no tag, and adds nothing. */
status mesh_source_add_face(mesh_source *source, const local_index vertices[3], int32_t tag, error *err);
void mesh_source_free(mesh_source *source);

/* Puts the path in front of the message of a failure. */
static inline status name_file(status st, const char *path, error *err) {
  return st == OK ? OK : fail_at(err, st, path, 0, "%s", err->message);
}

/* `out` starts zeroed, and must be freed after a failure too. `text` has a 0 after its `size` bytes. */
status gmsh_read(const char *path, const char *text, int64_t size, mesh_source *out, error *err);
status puml_read(const char *path, mesh_source *out, error *err);

/* Collective, but may fail on some ranks only. Each reads an even run of the vertices, and one of the cells. */
status puml_read_rows(const comm *ranks, const char *path, mesh_source *out, error *err);

/* The HDF5 file that a path names, itself or through XDMF; BAD_INPUT if none. Free *out after a failure too. */
status puml_find(const char *path, char **out, error *err);

/* The path of the PUML file that the text of the XDMF file at `path` points to, which the caller frees. */
status xdmf_find_puml(const char *path, const char *text, char **out, error *err);
