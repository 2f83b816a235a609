/* The laws that kernels/faces/rate_and_state.tg runs. Each point starts with the state at which its load makes it slide
 * at `initial_rate`. */
#include "physics/fault.h"

#include <math.h>

static double pressure_at(fault_face f, const double *load, int point) {
  const face_array *in_pores = face_group_find(f.group, "pressure");
  return -load[point] - (in_pores != NULL ? in_pores->values[f.face * f.points + point] : 0);
}

static const char *start(fault_face f, int *point) {
  const double *load = fault_values(f, "load");
  const double *a = fault_values(f, "a");
  const double *v0 = fault_values(f, "v0");
  const double *initial_rate = fault_values(f, "initial_rate");
  double *friction = fault_values(f, "friction");
  double *state = fault_values(f, "state");
  double *last_rate = fault_values(f, "last_rate");
  for (int p = 0; p < f.points; p++) {
    *point = p;
    const double pressure = pressure_at(f, load, p);
    if (!(pressure > 0))
      return "rate and state needs a load that presses the fault shut, which is a negative normal traction";
    friction[p] = fault_shear(load, f.points, p) / pressure;
    if (!(friction[p] > 0)) return "rate and state needs a load with some shear";
    const double u = friction[p] / a[p];
    state[p] = a[p] * (u + log(-expm1(-2 * u)) + log(v0[p] / initial_rate[p]));
    last_rate[p] = initial_rate[p];
  }
  return NULL;
}

/* See kernels/faces/thermal_pressurization.tg. */
static const char *start_pressurized(fault_face f, int *point) {
  const double *thermal = fault_values(f, "thermal_diffusivity");
  const double *hydraulic = fault_values(f, "hydraulic_diffusivity");
  const double *capacity = fault_values(f, "heat_capacity");
  const double *per_kelvin = fault_values(f, "pressure_per_kelvin");
  const double *width = fault_values(f, "half_width");
  for (int p = 0; p < f.points; p++) {
    *point = p;
    if (fabs(hydraulic[p] - thermal[p]) < 1e-3 * thermal[p])
      return "the two diffusivities must differ by a thousandth or more";
    const double coupling = per_kelvin[p] * thermal[p] / (hydraulic[p] - thermal[p]);
    fault_values(f, "coupling")[p] = coupling;
    fault_values(f, "heat_diffusion")[p] = thermal[p] / (width[p] * width[p]);
    fault_values(f, "fluid_diffusion")[p] = hydraulic[p] / (width[p] * width[p]);
    fault_values(f, "heat_gain")[p] = width[p] / (capacity[p] * thermal[p]);
    fault_values(f, "fluid_gain")[p] = (per_kelvin[p] + coupling) * width[p] / (capacity[p] * hydraulic[p]);
    fault_values(f, "first_temperature")[p] = fault_values(f, "temperature")[p];
    fault_values(f, "first_pore_pressure")[p] = fault_values(f, "pressure")[p];
    fault_values(f, "pore_pressure")[p] = fault_values(f, "pressure")[p];
  }
  return start(f, point);
}

/* Such a fault always creeps. The cohesive zone is that of Lapusta and Liu (2009). */
static void judge(fault_face f, point_state out[MAX_FACE_POINTS]) {
  static const double seismic_rate = 1e-3;
  const double *load = fault_values(f, "load");
  const double *b = fault_values(f, "b");
  const double *distance = fault_values(f, "distance");
  const double *initial_rate = fault_values(f, "initial_rate");
  const double rigidity = *fault_values(f, "rigidity");
  for (int p = 0; p < f.points; p++) {
    const double zone = 9 * M_PI / 32 * rigidity * distance[p] / (b[p] * pressure_at(f, load, p));
    out[p] = (point_state){.fails = initial_rate[p] > seismic_rate, .is_pushed = true, .cohesive_zone = zone};
  }
}

/* clang-format off */
#define PARAMETERS \
  {"a", ABOVE_ZERO}, {"b", ABOVE_ZERO}, {"f0", NOT_NEGATIVE}, {"v0", ABOVE_ZERO}, {"distance", ABOVE_ZERO}, \
  {"initial_rate", ABOVE_ZERO}
#define WEAKENING {"weak", NOT_NEGATIVE}, {"weak_rate", ABOVE_ZERO}
#define DERIVED {"friction", 1}, {"state", 1}, {"last_rate", 1}
/* clang-format on */

static const fault_parameter parameters[] = {PARAMETERS, {0}};
static const fault_parameter fast_parameters[] = {PARAMETERS, WEAKENING, {0}};
static const fault_parameter pressurized_parameters[] = {PARAMETERS,
                                                         WEAKENING,
                                                         {"thermal_diffusivity", ABOVE_ZERO},
                                                         {"hydraulic_diffusivity", ABOVE_ZERO},
                                                         {"heat_capacity", ABOVE_ZERO},
                                                         {"pressure_per_kelvin", NOT_NEGATIVE},
                                                         {"half_width", ABOVE_ZERO},
                                                         {"temperature", ANY_VALUE},
                                                         {"pressure", ANY_VALUE},
                                                         {0}};

static const derived_array derived[] = {DERIVED, {0}};
static const derived_array pressurized_derived[] = {
    DERIVED,           {"coupling", 1},          {"heat_diffusion", 1},      {"fluid_diffusion", 1}, {"heat_gain", 1},
    {"fluid_gain", 1}, {"first_temperature", 1}, {"first_pore_pressure", 1}, {"pore_pressure", 1},   {0}};

const fault_law ageing_law = {"ageing", parameters, derived, 16, 12, start, judge};
const fault_law slip_law = {"slip_law", parameters, derived, 16, 12, start, judge};
const fault_law fast_weakening_law = {"fast_weakening", fast_parameters, derived, 16, 12, start, judge};
const fault_law thermal_pressurization_law = {
    "thermal_pressurization", pressurized_parameters, pressurized_derived, 100, 134, start_pressurized, judge};
