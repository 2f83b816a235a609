#include "setup/model.h"

#include "base/alloc.h"
#include "base/stress.h"
#include "earth/value.h"
#include "mesh/geometry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS_OF_A_THREAD = 64 };

typedef struct kept_value {
  struct kept_value *next;
  value_field field;
} kept_value;

static status find_field(model *m, const node *given, const value_field **out, error *err) {
  kept_value *kept = m->values.first;
  while (kept != NULL && kept->field.given != given) kept = kept->next;
  if (kept == NULL) {
    kept = alloc_array(1, sizeof *kept);
    if (kept == NULL) return fail_memory(err);
    kept->next = m->values.first;
    m->values.first = kept;
    const status st = value_read(given, &kept->field, err);
    if (st != OK) kept->field.given = NULL;
    TRY(st);
  }
  *out = &kept->field;
  return OK;
}

/* The failure is that of the first point that has one, on any number of threads. */
static status evaluate(model *m, const node *given, int32_t group, int64_t count, const double (*positions)[3],
                       double *values, int stride, error *err) {
  const value_field *v = NULL;
  TRY(find_field(m, given, &v, err));
  int64_t first_failure = count;
#pragma omp parallel for if (count > POINTS_OF_A_THREAD && given->type != KEY_NUMBER) reduction(min : first_failure)
  for (int64_t i = 0; i < count; i++) {
    error ignored;
    if (i < first_failure && value_at(v, group, positions[i], &values[i * stride], &ignored) != OK) first_failure = i;
  }
  for (int64_t i = first_failure; i < count; i++) TRY(value_at(v, group, positions[i], &values[i * stride], err));
  return OK;
}

status model_value(model *m, const node *given, int32_t group, int64_t count, const double (*positions)[3],
                   double *values, error *err) {
  return evaluate(m, given, group, count, positions, values, 1, err);
}

status model_prestress(const node *config, model *m, int32_t group, int64_t count, const double (*positions)[3],
                       double (*stress)[6], error *err) {
  static const char *const names[STRESSES] = {"xx", "yy", "zz", "xy", "yz", "xz"};
  for (int k = 0; k < STRESSES; k++) {
    const node *given = node_find(node_find(config, "prestress"), names[k]);
    if (given != NULL) TRY(evaluate(m, given, group, count, positions, (double *)stress + k, STRESSES, err));
    for (int64_t i = 0; i < count; i++) {
      if (given == NULL) stress[i][k] = 0;
      if (isinf(stress[i][k])) return refuse(err, given, "is infinite at " POINT_FORMAT, POINT_VALUES(positions[i]));
    }
  }
  return OK;
}

void model_warn_of_idle_prestress(const node *config, model *m) {
  const node *prestress = node_find(config, "prestress"), *faults = node_find(config, "faults");
  if (prestress == NULL || (faults != NULL && faults->count > 0) || node_find(config, "plasticity") != NULL) return;
  warn_with(&m->warnings, node_error, prestress, "has no effect without `faults` or `plasticity`");
}

void model_values_free(model_values *values) {
  while (values->first != NULL) {
    kept_value *kept = values->first;
    values->first = kept->next;
    value_free(&kept->field);
    free(kept);
  }
}
