#include "setup/materials_entry.h"

#include "base/alloc.h"
#include "base/stress.h"
#include "earth/value.h"
#include "mesh/geometry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS_OF_A_THREAD = 64 };

typedef struct kept_set {
  struct kept_set *next;
  const node *key; /* A value, or the map of several. */
  value_set *set;
} kept_set;

static status find_input(void *m, const node *name, const char **path, error *err) {
  return model_input(m, name, path, err);
}

void model_begin_values(const node *config, model *m) {
  m->values.files = (value_files){.find = find_input, .context = m};
  const node *prestress = node_find(config, "prestress"), *faults = node_find(config, "faults");
  if (prestress == NULL || (faults != NULL && faults->count > 0) || node_find(config, "plasticity") != NULL) return;
  warn_with(&m->warnings, node_error, prestress, "has no effect without `faults` or `plasticity`");
}

static status find_set(model *m, const node *key, const value_source *sources, int count, const value_set **out,
                       error *err) {
  kept_set *kept = m->values.first;
  while (kept != NULL && kept->key != key) kept = kept->next;
  if (kept == NULL) {
    kept = alloc_array(1, sizeof *kept);
    if (kept == NULL) return fail_memory(err);
    kept->next = m->values.first;
    m->values.first = kept;
    const medium_site site = materials_site(node_root(key), &m->whole.box, true, m);
    TRY(values_read(sources, count, &site, &kept->set, &m->warnings, err));
    kept->key = key;
  }
  *out = kept->set;
  return OK;
}

/* The failure is that of the first point that has one, on any number of threads. */
static status evaluate(const value_set *set, int size, int32_t group, int64_t count, const double (*positions)[3],
                       double *values, error *err) {
  int64_t first_failure = count;
#pragma omp parallel for if (count > POINTS_OF_A_THREAD) reduction(min : first_failure)
  for (int64_t i = 0; i < count; i++) {
    error ignored;
    if (i < first_failure && values_at(set, group, positions[i], values + i * size, &ignored) != OK) first_failure = i;
  }
  for (int64_t i = first_failure; i < count; i++) TRY(values_at(set, group, positions[i], values + i * size, err));
  return OK;
}

status model_value(model *m, const node *given, int32_t group, int64_t count, const double (*positions)[3],
                   double *values, error *err) {
  if (given->type == KEY_NUMBER) {
    for (int64_t i = 0; i < count; i++) values[i] = given->number;
    return OK;
  }
  const value_set *set = NULL;
  TRY(find_set(m, given, &(value_source){.given = given}, 1, &set, err));
  return evaluate(set, 1, group, count, positions, values, err);
}

status model_prestress(const node *config, model *m, int32_t group, int64_t count, const double (*positions)[3],
                       double (*stress)[6], error *err) {
  const node *keys = node_find(config, "prestress");
  if (keys == NULL) {
    for (int64_t i = 0; i < count; i++) memset(stress[i], 0, sizeof *stress);
    return OK;
  }
  value_source sources[STRESSES];
  for (int k = 0; k < STRESSES; k++) sources[k] = (value_source){.given = node_find(keys, stress_names[k])};
  const value_set *set = NULL;
  TRY(find_set(m, keys, sources, STRESSES, &set, err));
  TRY(evaluate(set, STRESSES, group, count, positions, (double *)stress, err));
  for (int64_t i = 0; i < count; i++) {
    for (int k = 0; k < STRESSES; k++) {
      if (isinf(stress[i][k]))
        return refuse(err, sources[k].given, "is infinite at " POINT_FORMAT, POINT_VALUES(positions[i]));
    }
  }
  return OK;
}

void model_values_free(model_values *values) {
  while (values->first != NULL) {
    kept_set *kept = values->first;
    values->first = kept->next;
    values_destroy(kept->set);
    free(kept);
  }
  value_files_free(&values->files);
}
