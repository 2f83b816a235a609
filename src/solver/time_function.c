#include "solver/time_function.h"

#include <math.h>

double time_function_released(const time_function *f, double time) {
  return erfc((f->center - time) / (f->sigma * M_SQRT2)) / 2;
}
