/* The exact field of a point force and a point moment tensor in a full space, near field included. */
#pragma once

#include "medium.h"
#include "physics/sources.h"

/* At `offset` from the source, whose place is not read. In a fluid the moment tensor must be isotropic. */
void full_space_field(material m, const point_source *source, const double offset[3], double time,
                      double values[COMPONENTS]);
