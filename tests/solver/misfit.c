#include "misfit.h"

#include <math.h>

void misfit_add(misfit *m, const double values[COMPONENTS], const double reference[COMPONENTS], double weight) {
  for (int k = 0; k < COMPONENTS; k++) {
    m->difference[k >= VX] += weight * (values[k] - reference[k]) * (values[k] - reference[k]);
    m->reference[k >= VX] += weight * reference[k] * reference[k];
  }
}

double misfit_stress(misfit m) { return sqrt(m.difference[0] / m.reference[0]); }
double misfit_velocity(misfit m) { return sqrt(m.difference[1] / m.reference[1]); }
double misfit_worst(misfit m) { return worse(misfit_stress(m), misfit_velocity(m)); }

double worse(double a, double b) { return a > b || isnan(a) ? a : b; }
