#include "points/moment.h"

#include <math.h>
#include <string.h>

void fault_directions(double strike, double dip, double along[3], double up_dip[3]) {
  const double s = strike * M_PI / 180;
  const double d = dip * M_PI / 180;
  memcpy(along, (double[]){sin(s), cos(s), 0}, 3 * sizeof *along);
  memcpy(up_dip, (double[]){-cos(d) * cos(s), cos(d) * sin(s), sin(d)}, 3 * sizeof *up_dip);
}

void fault_tensor(double strike, double dip, double rake, slip_direction direction, double out[STRESSES]) {
  const double s = strike * M_PI / 180;
  const double d = dip * M_PI / 180;
  const double r = (rake + 90 * (direction == SLIP_ACROSS)) * M_PI / 180;
  double along[3], up_dip[3];
  fault_directions(strike, dip, along, up_dip);
  const double normal[3] = {sin(d) * cos(s), -sin(d) * sin(s), cos(d)};
  double slip[3];
  for (int i = 0; i < 3; i++) slip[i] = direction == SLIP_OPENING ? normal[i] : along[i] * cos(r) + up_dip[i] * sin(r);
  for (int k = 0; k < STRESSES; k++) {
    const int i = axes_of_stress[k][0], j = axes_of_stress[k][1];
    out[k] = slip[i] * normal[j] + normal[i] * slip[j];
  }
}

double scalar_moment(const double tensor[STRESSES]) {
  double sum = 0;
  for (int k = 0; k < STRESSES; k++) sum += tensor[k] * tensor[k] / (k < NORMAL_STRESSES ? 2 : 1);
  return sqrt(sum);
}

double moment_of_magnitude(double magnitude) { return pow(10, 1.5 * magnitude + 9.1); }
double magnitude_of_moment(double moment) { return (log10(moment) - 9.1) / 1.5; }
