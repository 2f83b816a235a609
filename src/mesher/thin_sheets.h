/* A slow sheet that is thin beside its wavelength guides no wave of its own. Along it waves are no slower than the mean
 * speed over a quarter wavelength of depth, so its cells may be wider than its own speed allows. */
#pragma once

#include "mesher/strata.h"

/* Lowers the frequency of each such sheet by that ratio. `layers` are those of the strata's box. */
void thin_sheets_widen(const strata *s, box_layer *layers);

/* Whether one column stands for all. */
bool thin_sheets_are_even(const strata *s);
