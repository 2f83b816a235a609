/* The files of all of a model's values. An easi file is read once, with its grids. */
#pragma once

#include "yaml/tree.h"

typedef struct value_files {
  /* Gives the path that a key names, which must outlive the values. */
  status (*find)(void *context, const node *name, const char **path, error *err);
  void *context;
  struct kept_easi *first;
} value_files;

void value_files_free(value_files *files); /* After the sets that use them. */
