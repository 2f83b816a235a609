/* Air is any medium whose impedance is so low that its waves hardly move the ground. */
#pragma once

#include "setup/model.h"

/* Whether a medium of the first impedance is like air to one of the second. */
static inline bool is_like_air(double impedance, double beside) {
  static const double most_contrast = 100;
  return most_contrast * impedance < beside;
}

/* Collective, for the slice that the problem has, once the sources are located. Sets the model's `air`. */
void model_find_air(model *m);

/* Not collective. */
bool model_is_air(const model *m, local_index cell);

/* Not collective. Whether a source is in the air, and the cell is of the ground or the water that its sound shakes. */
bool model_feels_sound(const model *m, local_index cell);
