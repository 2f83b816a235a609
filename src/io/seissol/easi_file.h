/* Reads the YAML files of easi, the library that gives SeisSol its values in space, into one tree. */
#pragma once

#include "yaml/tree.h"

enum { EASI_MAX_MIB = 16, EASI_MAX_INCLUDES = 100, EASI_MAX_GROUPS = 1000 };

typedef struct easi_file {
  tree tree;
  int includes;
  int64_t bytes;
  struct easi_grid *grids; /* Those that queries have read so far. */
  int group_count;
  int32_t groups[EASI_MAX_GROUPS]; /* Those that the file names, rising. */
} easi_file;

/* Follows !Include. Release `out` after a failure too. */
status easi_read(const char *path, easi_file *out, error *err);

void easi_file_free(easi_file *f); /* Accepts a zeroed one, and leaves it so. */

/* Where a path that is written in an easi file leads. Released with free(); NULL if memory runs out. */
char *easi_path(const node *value);
