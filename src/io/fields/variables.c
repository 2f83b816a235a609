#include "fields/variables.h"

#include <string.h>

static const char *const names[UNKNOWNS] = {"sxx", "syy", "szz", "sxy", "syz", "sxz", "vx", "vy", "vz"};

/* Returns its columns, zeroed, or NULL if it is there already. */
static double (*add(variables *v, const char *name, const char *unit, int components))[UNKNOWNS] {
  for (int i = 0; i < v->count; i++) {
    if (strcmp(v->items[i].name, name) == 0) return NULL;
  }
  v->items[v->count++] = (variable){name, unit, v->column_count, components};
  v->column_count += components;
  return &v->columns[v->column_count - components];
}

static void add_named(variables *v, const char *name) {
  double(*columns)[UNKNOWNS] = NULL;
  if (strcmp(name, "velocity") == 0 && (columns = add(v, "velocity", "m/s", 3)) != NULL) {
    for (int k = 0; k < 3; k++) columns[k][VX + k] = 1;
  }
  if (strcmp(name, "pressure") == 0 && (columns = add(v, "pressure", "Pa", 1)) != NULL) {
    for (int k = 0; k < 3; k++) columns[0][SXX + k] = -1.0 / 3;
  }
  for (int u = 0; u < UNKNOWNS; u++) {
    const bool wanted = strcmp(name, names[u]) == 0 || (u < VX && strcmp(name, "stress") == 0);
    if (wanted && (columns = add(v, names[u], u < VX ? "Pa" : "m/s", 1)) != NULL) columns[0][u] = 1;
  }
}

status variables_read(const node *list, variables *out, error *err) {
  *out = (variables){0};
  for (const node *n = list->first; n != NULL; n = n->next) add_named(out, n->text);
  return out->count > 0 ? OK : refuse(err, list, "is empty; name a variable, as [velocity], or remove the key");
}
