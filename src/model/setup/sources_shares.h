/* What sources_choice.c gives to sources_spread.c. */
#pragma once

#include "setup/sources_list.h"

/* Collective. Fills in the list's `spreads`, and the `steps` of the slice's cells whose sources stay points. */
status sources_choose_spread(source_list *l, const mesh *cells, double *steps);

/* The step in s for cells that cannot average a source's error out, which is largest on their faces. `resolved` stands
 * for the band of sources that have none. */
double sources_step(const model *m, double resolved, bool is_on_face);
