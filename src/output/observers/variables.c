#include "observers/variables.h"

#include "folder/recording.h"

#include <string.h>

/* Returns its first column. One that is there already is not added again. */
static int add(variables *v, const char *name, quantity q, int components) {
  for (int i = 0; i < v->count; i++) {
    if (strcmp(v->items[i].name, name) == 0) return v->items[i].first;
  }
  v->items[v->count++] = (variable){name, quantity_table[q].unit, v->column_count, components};
  v->column_count += components;
  return v->column_count - components;
}

static void add_named(variables *v, const char *name) {
  if (strcmp(name, "velocity") == 0) {
    const int first = add(v, "velocity", QUANTITY_VELOCITY, 3);
    for (int k = 0; k < 3; k++) v->columns[first + k][VX + k] = 1;
  }
  if (strcmp(name, "pressure") == 0) {
    const int first = add(v, "pressure", QUANTITY_PRESSURE, 1);
    for (int k = 0; k < 3; k++) v->columns[first][SXX + k] = -1.0 / 3;
  }
  for (int u = 0; u < COMPONENTS; u++) {
    const quantity q = quantity_of_column(u);
    const bool wanted = strcmp(name, column_names[u]) == 0 || (q == QUANTITY_STRESS && strcmp(name, "stress") == 0);
    if (wanted) v->columns[add(v, column_names[u], q, 1)][u] = 1;
  }
}

status variables_read(const node *list, variables *out, error *err) {
  *out = (variables){0};
  for (const node *n = list->first; n != NULL; n = n->next) add_named(out, n->text);
  return out->count > 0 ? OK : refuse(err, list, "is empty; name a variable, as [velocity], or remove the key");
}
