/* The laws that kernels/faces/imposed_slip.tg runs. */
#include "physics/fault.h"

static const double ROUNDING = 1e-6; /* Of a time in a file, in s. */

/* A point that does not slip needs no pulse, and files often give it zeros. */
static const char *check_time(fault_face f, const char *name, const char *flaw, int *point) {
  const double *slip = fault_values(f, "final_slip");
  double *time = fault_values(f, name);
  for (int p = 0; p < f.points; p++) {
    *point = p;
    if (slip[p] == 0 && slip[f.points + p] == 0) time[p] = 1;
    if (!(time[p] > 0)) return flaw;
  }
  return NULL;
}

static const char *start(fault_face f, int *point) {
  const double *strike = fault_values(f, "strike");
  const double *dip = fault_values(f, "dip");
  const double *onset = fault_values(f, "start");
  double *slip = fault_values(f, "final_slip");
  for (int p = 0; p < f.points; p++) {
    *point = p;
    if (onset[p] < -ROUNDING && (strike[p] != 0 || dip[p] != 0)) return "the slip must not start before t = 0";
    slip[p] = strike[p];
    slip[f.points + p] = dip[p];
  }
  return check_time(f, "rise_time", "rise_time must be above 0 where there is slip", point);
}

static const char *start_yoffe(fault_face f, int *point) {
  const char *flaw = start(f, point);
  return flaw != NULL ? flaw
                      : check_time(f, "smoothing_time", "smoothing_time must be above 0 where there is slip", point);
}

#define PARAMETERS                                                                                                     \
  {"strike", ANY_VALUE}, {"dip", ANY_VALUE}, {"start", ANY_VALUE}, { "rise_time", ANY_VALUE }

static const fault_parameter yoffe_parameters[] = {PARAMETERS, {"smoothing_time", ANY_VALUE}, {0}};
static const fault_parameter gaussian_parameters[] = {PARAMETERS, {0}};
static const derived_array derived[] = {{"final_slip", 2}, {0}};

const fault_law yoffe_slip_law = {"yoffe_slip", yoffe_parameters, derived, 4, 9, start_yoffe, NULL};
const fault_law gaussian_slip_law = {"gaussian_slip", gaussian_parameters, derived, 4, 9, start, NULL};
