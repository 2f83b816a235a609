/* Whether a run has the memory for a box's cells, judged before any is made. */
#pragma once

#include "mesher/strata.h"

/* Refuses a box whose graded cells cannot fit in its `memory`, by an estimate from below that leaves the padding out.
 * Gives the least that one of them takes, which is 0 if there is no limit. */
status census_check(const strata *s, double *least_cell_bytes, error *err);

/* Refuses so many cells, which take so many bytes, if the box has a `memory` and that is less. */
status census_check_count(const layered_box *b, double cells, double bytes, error *err);
