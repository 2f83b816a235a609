#include "inverse/observed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

observed *observed_add(observed_list *list, int column, const char *file) {
  if (list->count == MOST_OBSERVED) return NULL;
  const quantity q = quantity_of_column(column);
  const bool is_motion = q == QUANTITY_VELOCITY || q == QUANTITY_DISPLACEMENT || q == QUANTITY_ACCELERATION;
  observed *o = &list->items[list->count++];
  *o = (observed){.column = is_motion ? VX : column, .quantity = q, .unit = 1, .filter.frequency = NAN, .file = file};
  if (is_motion) o->direction[column - quantity_table[q].first] = 1;
  return o;
}

void observed_remove(observed_list *list, observed *o) {
  free(o->samples.values);
  list->count--;
  memmove(o, o + 1, (size_t)(list->items + list->count - o) * sizeof *o);
}

static bool spells(const char *name, size_t length, const char *word) {
  return strlen(word) == length && strncasecmp(name, word, length) == 0;
}

int observed_column(const char *name, size_t length) {
  for (int column = 0; column < RECORD_COLUMNS; column++) {
    if (spells(name, length, column_names[column])) return column;
  }
  return spells(name, length, "pressure") ? PRESSURE : -1;
}

void observed_free(observed_list *list) {
  for (int i = 0; i < list->count; i++) free(list->items[i].samples.values);
  list->count = 0;
}
