/* The laws of kernels/faces/slip_weakening.tg. */
#include "physics/fault.h"

#include <math.h>
#include <string.h>

static void find_strength(fault_face f, const double *load, double *strength) {
  const double *cohesion = fault_values(f, "cohesion");
  const double *friction = fault_values(f, "static");
  for (int p = 0; p < f.points; p++) strength[p] = fmin(cohesion[p] + friction[p] * fmax(-load[p], 0), FAULT_LARGEST);
}

static const char *start(fault_face f, int *point) {
  (void)point;
  memcpy(fault_values(f, "friction"), fault_values(f, "static"), (size_t)f.points * sizeof(double));
  return NULL;
}

static const char *start_regularized(fault_face f, int *point) {
  find_strength(f, fault_values(f, "load"), fault_values(f, "strength"));
  return start(f, point);
}

/* The cohesive zone is that of Day and others (2005). */
static void judge(fault_face f, point_state out[MAX_FACE_POINTS]) {
  const double *load = fault_values(f, "load");
  const double *nucleation = fault_values(f, "nucleation");
  double pushed[3 * MAX_FACE_POINTS] = {0};
  for (int n = 0; n < 3 * f.points; n++) pushed[n] = load[n] + nucleation[n];
  double strength[MAX_FACE_POINTS], pushed_strength[MAX_FACE_POINTS];
  find_strength(f, load, strength);
  find_strength(f, pushed, pushed_strength);
  const double *peak = fault_values(f, "static");
  const double *residual = fault_values(f, "dynamic");
  const double *distance = fault_values(f, "distance");
  const double *forced_time = fault_values(f, "forced_time");
  const double rigidity = *fault_values(f, "rigidity");
  for (int p = 0; p < f.points; p++) {
    const double drop = (peak[p] - residual[p]) * fmax(-load[p], 0);
    const bool is_barrier = peak[p] > 10;
    out[p] = (point_state){.fails = fault_shear(load, f.points, p) > strength[p], .cohesive_zone = INFINITY};
    out[p].is_pushed =
        out[p].fails || forced_time[p] < FAULT_LARGEST || fault_shear(pushed, f.points, p) > pushed_strength[p];
    if (drop > 0 && !is_barrier) out[p].cohesive_zone = 9 * M_PI / 32 * rigidity * distance[p] / drop;
  }
}

#define PARAMETERS                                                                                                     \
  {"static", NOT_NEGATIVE}, {"dynamic", NOT_NEGATIVE}, {"distance", ABOVE_ZERO}, {"cohesion", NOT_NEGATIVE}, {         \
    "forced_time", ANY_VALUE                                                                                           \
  }

const fault_law slip_weakening_law = {
    .name = "slip_weakening",
    .parameters = (const fault_parameter[]){PARAMETERS, {0}},
    .derived = (const derived_array[]){{"friction", 1}, {"forced_duration", 0}, {0}},
    .cost = 3,
    .state_each_point = 11,
    .start = start,
    .judge = judge,
};

const fault_law regularized_slip_weakening_law = {
    .name = "regularized_slip_weakening",
    .parameters =
        (const fault_parameter[]){PARAMETERS, {"relaxation_length", ABOVE_ZERO}, {"reference_rate", NOT_NEGATIVE}, {0}},
    .derived = (const derived_array[]){{"friction", 1}, {"forced_duration", 0}, {"strength", 1}, {0}},
    .cost = 3,
    .state_each_point = 13,
    .start = start_regularized,
    .judge = judge,
};
