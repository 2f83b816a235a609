#include "observers/variables.h"

#include "seismograms/recording.h"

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

static void add_velocity(variables *v) {
  const quantity_facts *velocity = &quantity_table[QUANTITY_VELOCITY];
  const int first = add(v, velocity->name, QUANTITY_VELOCITY, velocity->count);
  for (int k = 0; k < velocity->count; k++) v->columns[first + k][velocity->first + k] = 1;
}

static void add_displacement(variables *v) {
  const int first = add(v, quantity_table[QUANTITY_DISPLACEMENT].name, QUANTITY_DISPLACEMENT, INTEGRALS);
  for (int k = 0; k < INTEGRALS; k++) v->integral_columns[first + k][k] = 1;
  v->has_displacement = true;
}

static void add_pressure(variables *v) {
  double *weights = v->columns[add(v, quantity_table[QUANTITY_PRESSURE].name, QUANTITY_PRESSURE, 1)];
  weights[SXX] = weights[SYY] = weights[SZZ] = -1.0 / 3;
}

/* The stress is a variable for each of its components. */
static void add_components(variables *v, const char *name) {
  for (int u = 0; u < COMPONENTS; u++) {
    const quantity q = quantity_of_column(u);
    const bool wanted = strcmp(name, column_names[u]) == 0 || strcmp(name, quantity_table[q].name) == 0;
    if (wanted) v->columns[add(v, column_names[u], q, 1)][u] = 1;
  }
}

static void add_named(variables *v, const char *name) {
  if (strcmp(name, "velocity") == 0) {
    add_velocity(v);
  } else if (strcmp(name, "displacement") == 0) {
    add_displacement(v);
  } else if (strcmp(name, "pressure") == 0) {
    add_pressure(v);
  } else {
    add_components(v, name);
  }
}

status variables_read(const node *list, variables *out, error *err) {
  *out = (variables){0};
  for (const node *n = list->first; n != NULL; n = n->next) add_named(out, n->text);
  return out->count > 0 ? OK : refuse(err, list, "is empty; name a variable, as [velocity], or remove the key");
}
