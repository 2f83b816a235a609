/* The laws that kernels/faces/imposed_slip.tg runs. */
#include "physics/fault.h"

/* Slip from before t = 0 is lost. It is under 1% of a point's if the pulse is early by these shares of its smoothing
 * time, or of a Gaussian's rise time. */
static const double YOFFE_EARLY = 0.14, GAUSSIAN_EARLY = 0.09;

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

static const char *check_onset(fault_face f, const char *name, double early, int *point) {
  const double *slip = fault_values(f, "final_slip");
  const double *onset = fault_values(f, "start");
  const double *time = fault_values(f, name);
  for (int p = 0; p < f.points; p++) {
    *point = p;
    if (onset[p] < -early * time[p] && (slip[p] != 0 || slip[f.points + p] != 0))
      return "the slip must not start before t = 0";
  }
  return NULL;
}

static const char *start_pulse(fault_face f, int *point) {
  const double *strike = fault_values(f, "strike");
  const double *dip = fault_values(f, "dip");
  double *slip = fault_values(f, "final_slip");
  for (int p = 0; p < f.points; p++) {
    slip[p] = strike[p];
    slip[f.points + p] = dip[p];
  }
  return check_time(f, "rise_time", "rise_time must be above 0 where there is slip", point);
}

static const char *start_gaussian(fault_face f, int *point) {
  const char *flaw = start_pulse(f, point);
  return flaw != NULL ? flaw : check_onset(f, "rise_time", GAUSSIAN_EARLY, point);
}

static const char *start_yoffe(fault_face f, int *point) {
  const char *flaw = start_pulse(f, point);
  if (flaw == NULL) flaw = check_time(f, "smoothing_time", "smoothing_time must be above 0 where there is slip", point);
  return flaw != NULL ? flaw : check_onset(f, "smoothing_time", YOFFE_EARLY, point);
}

#define PARAMETERS                                                                                                     \
  {"strike", ANY_VALUE}, {"dip", ANY_VALUE}, {"start", ANY_VALUE}, { "rise_time", ANY_VALUE }

static const fault_parameter yoffe_parameters[] = {PARAMETERS, {"smoothing_time", ANY_VALUE}, {0}};
static const fault_parameter gaussian_parameters[] = {PARAMETERS, {0}};
static const derived_array derived[] = {{"final_slip", 2}, {0}};

const fault_law yoffe_slip_law = {"yoffe_slip", yoffe_parameters, derived, 4, 9, start_yoffe, NULL};
const fault_law gaussian_slip_law = {"gaussian_slip", gaussian_parameters, derived, 4, 9, start_gaussian, NULL};
