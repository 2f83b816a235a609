#include "inverse/observed.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

observed *observed_add(observed_list *list, int column, const char *file) {
  if (list->count == MOST_OBSERVED) return NULL;
  const bool is_velocity = quantity_of_column(column) == QUANTITY_VELOCITY;
  observed *o = &list->items[list->count++];
  *o = (observed){.column = is_velocity ? VX : column, .file = file};
  if (is_velocity) o->direction[column - VX] = 1;
  return o;
}

static bool spells(const char *name, size_t length, const char *word) {
  return strlen(word) == length && strncasecmp(name, word, length) == 0;
}

int observed_column(const char *name, size_t length) {
  for (int column = 0; column < COLUMNS; column++) {
    if (spells(name, length, column_names[column])) return column;
  }
  return spells(name, length, "pressure") ? PRESSURE : -1;
}

void observed_free(observed_list *list) {
  for (int i = 0; i < list->count; i++) free(list->items[i].samples.values);
  list->count = 0;
}
