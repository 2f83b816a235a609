/* What the tests of the mesh readers share. */
#pragma once

#include "meshes/mesh_file.h"

#include "../support/scratch.h"
#include "support.h"

/* Both return the path of a file in a subfolder, where a reader that looks in the working directory will miss it. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const void *bytes, size_t size);

/* Reads a mesh under rules written as in a config, without the braces: "3: locked, top: absorbing". Frees *m first. */
status read_mesh(const char *path, const char *rules, mesh *m);

/* Expects a refusal that offers exactly these rules, and then reads the mesh under them. */
void read_as_offered(const char *path, const char *rules, const char *offered, mesh *m);

/* The same cells, groups, neighbours and boundaries, with coordinates equal to the digits of a text file. */
void assert_same_mesh(const mesh *a, const mesh *b);

/* Cuts the file short, and changes single bytes of it, `trials` times each. */
void assert_survives_damage(const char *path, int trials);
