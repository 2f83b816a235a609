/* How deep a padded box must follow its model.
 *
 * The padding damps waves and keeps the material of the box's bottom. So it must begin below every part of the model
 * that sends waves back into the box, and below the tails of the waves that run along the last jump or the ground. */
#pragma once

#include "mesher/strata.h"

/* The box's own bottom, or a lower one. */
double depth_needed(const strata *s);
