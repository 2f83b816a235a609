/* A hash table from texts to pointers. A zeroed one is empty. It keeps the texts that it is given, and copies none. */
#pragma once

#include "support/context.h"

typedef struct name_table {
  struct named *places;
  int count, capacity;
} name_table;

const void *names_find(const name_table *t, const char *name); /* Or NULL. */

/* The name must be new, and the value not NULL. */
void names_add(context *c, name_table *t, const char *name, const void *value);
