/* Evaluates the keys of one fault at its points. */
#include "setup/model.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/stress.h"
#include "setup/values.h"

#include <stdlib.h>

/* The faces whose values are worked out at once. */
enum { BATCH_FACES = 4096 };

typedef struct batch {
  model *model;
  const model_fault *fault;
  int64_t first, faces; /* In the group. */
  int points;           /* Of a face. */
  int64_t count;        /* Of all points. */
  double (*positions)[3];
  double *values;
  double (*stresses)[6];
} batch;

static fault_face face_of(const batch *b, int64_t n) { return (fault_face){b->fault->group, b->first + n, b->points}; }

static status evaluate(const batch *b, const node *given, double *values, error *err) {
  TRY(model_value(b->model, given, b->fault->tag, b->count, (const double(*)[3])b->positions, values, err));
  for (int64_t n = 0; n < b->count; n++) values[n] = clamp_real(values[n], -FAULT_LARGEST, FAULT_LARGEST);
  return OK;
}

static void add_stresses(const batch *b, const char *array) {
  for (int64_t n = 0; n < b->count; n++)
    fault_add_stress(face_of(b, n / b->points), array, (int)(n % b->points), b->stresses[n]);
}

/* The keys are those of a stress, and those along the frame. */
static status add_traction(const batch *b, const node *keys, const char *array, error *err) {
  static const char *const of_frame[] = {"normal", "strike", "dip"};
  if (keys == NULL) return OK;
  for (int c = 0; c < STRESSES; c++) {
    const node *given = node_find(keys, stress_names[c]);
    if (given != NULL) TRY(evaluate(b, given, b->values, err));
    for (int64_t n = 0; n < b->count; n++) b->stresses[n][c] = given != NULL ? b->values[n] : 0;
  }
  add_stresses(b, array);
  double *traction = fault_values(face_of(b, 0), array);
  for (int c = 0; c < 3; c++) {
    const node *given = node_find(keys, of_frame[c]);
    if (given == NULL) continue;
    TRY(evaluate(b, given, b->values, err));
    for (int64_t n = 0; n < b->count; n++)
      traction[(3 * (n / b->points) + c) * b->points + n % b->points] += b->values[n];
  }
  return OK;
}

static status read_parameter(const batch *b, const fault_parameter *wanted, error *err) {
  const node *keys = b->fault->law_keys;
  const node *given = node_find(keys, wanted->name);
  if (given == NULL) given = node_find(node_find(keys, "thermal_pressurization"), wanted->name);
  double *values = fault_values(face_of(b, 0), wanted->name);
  TRY(evaluate(b, given, values, err));
  for (int64_t n = 0; n < b->count && wanted->rule != ANY_VALUE; n++) {
    if (values[n] > 0 || (values[n] == 0 && wanted->rule == NOT_NEGATIVE)) continue;
    return refuse(err, given, "is %g at " POINT_FORMAT "; it must be %s", values[n], POINT_VALUES(b->positions[n]),
                  wanted->rule == ABOVE_ZERO ? "above 0" : "0 or more");
  }
  return OK;
}

static status start_faces(const batch *b, error *err) {
  const model_fault *fault = b->fault;
  const double duration = config_number_or(node_find(fault->keys, "nucleation"), "duration", 1);
  const node *forced_duration = node_find(fault->law_keys, "forced_duration");
  for (int64_t n = 0; n < b->faces; n++) {
    const fault_face f = face_of(b, n);
    *fault_values(f, "nucleation_duration") = duration;
    if (forced_duration != NULL) *fault_values(f, "forced_duration") = fmax(forced_duration->number, 1 / FAULT_LARGEST);
    memcpy(fault_values(f, "traction"), fault_values(f, "load"), 3 * (size_t)b->points * sizeof(double));
    int point = 0;
    const char *flaw = fault->law->start(f, &point);
    if (flaw != NULL)
      return refuse(err, fault->law_keys, "%s; that is not so at " POINT_FORMAT, flaw,
                    POINT_VALUES(b->positions[n * b->points + point]));
  }
  return OK;
}

static status fill_batch(const node *config, const batch *b, error *err) {
  const model_fault *fault = b->fault;
  for (int64_t n = 0; n < b->count; n++) {
    fault_position(&b->model->mesh, fault->group, &b->model->faults.rule, b->first + n / b->points,
                   (int)(n % b->points), b->positions[n]);
  }
  if (node_find(fault->keys, "prestress")->choice) {
    TRY(model_prestress(config, b->model, fault->tag, b->count, (const double(*)[3])b->positions, b->stresses, err));
    add_stresses(b, "load");
  }
  TRY(add_traction(b, node_find(fault->keys, "traction"), "load", err));
  TRY(add_traction(b, node_find(fault->keys, "nucleation"), "nucleation", err));
  for (const fault_parameter *wanted = fault->law->parameters; wanted->name != NULL; wanted++)
    TRY(read_parameter(b, wanted, err));
  return start_faces(b, err);
}

status model_fill_fault(const node *config, model *m, const model_fault *fault, error *err) {
  const int points = m->faults.rule.count;
  const int64_t room = min_int64(fault->count, BATCH_FACES) * points;
  batch b = {.model = m,
             .fault = fault,
             .points = points,
             .positions = alloc_array(room, sizeof *b.positions),
             .values = alloc_array(room, sizeof *b.values),
             .stresses = alloc_array(room, sizeof *b.stresses)};
  status st = b.positions != NULL && b.values != NULL && b.stresses != NULL ? OK : fail_memory(err);
  /* A rank without faces reads the files too, so that all ranks know the same inputs. */
  for (int64_t done = 0; (done == 0 || done < fault->count) && st == OK; done += BATCH_FACES) {
    b.first = fault->first + done;
    b.faces = min_int64(fault->count - done, BATCH_FACES);
    b.count = b.faces * points;
    st = fill_batch(config, &b, err);
  }
  free(b.positions);
  free(b.values);
  free(b.stresses);
  return st;
}
