/* Reads a mesh from a PUML (.h5, .xdmf) or Gmsh (.msh) file. */
#pragma once

#include "mesh/padding.h"
#include "mesh/slice.h"

/* A rule's word for the fault whose tag is the faces' code, or the usual tag if that code is no fault's. */
#define RULE_ANY_FAULT ((boundary)(BOUNDARY_FAULT + 1))

/* One entry of a config's `boundaries`. */
typedef struct boundary_rule {
  const char *key;    /* A Gmsh tag or physical name, or a PUML code. */
  boundary kind;      /* Or RULE_ANY_FAULT. */
  const char *origin; /* Where the rule was written, for messages: a file, and a line or 0. */
  int64_t line;
} boundary_rule;

/* Pieces are volumes that overlap or only touch, or a partition without the others. */
typedef enum mesh_checks { MESH_MUST_BE_JOINED, MESH_MAY_BE_PIECES } mesh_checks;

/* Without a rule, tag 101 and code 1 are free surfaces, 102 and 2 sea surfaces, 105 and 5 absorb, 106 and 6 are
 * periodic, and the codes of faults' tags (or those plus 100) are faults. A rule that matches no face of the mesh is
 * refused. */
status mesh_file_read(const char *path, const boundary_rule *rules, int rule_count, mesh_checks checks, mesh *out,
                      error *err);

/* Collective. The same mesh, or the same refusal, with each rank reading a slice if it is a PUML mesh without periodic
 * faces. Otherwise rank 0 has all of it. Free `out` after a failure too. */
status mesh_file_read_slices(const comm *ranks, const char *path, const boundary_rule *rules, int rule_count,
                             mesh_checks checks, mesh_slice *out, error *err);

/* Whether the faces that SeisSol takes for a free surface, with gravity or without, face down. False if it would not
 * read the file. */
bool mesh_file_is_upside_down(const char *path);

/* That of a PUML file that was written from a box, and otherwise zeros. */
padding mesh_file_padding(const char *path);

/* From the header of a PUML file. It is 0 for any other, or a damaged one. */
double mesh_file_cell_count(const char *path);

/* Whether a file starts like a mesh of a format that is read. */
bool mesh_file_is_mesh(const char *path);

/* For puml_write: the mesh with the code that SeisSol would see on each side, those of faults too, and with no
 * `boundary` but the periodic ones. Free both results, after a failure too. */
status mesh_file_read_codes(const char *path, mesh *out, int32_t **codes, error *err);
