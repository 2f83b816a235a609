/* Compares what the ranks have chosen to run on. */
#pragma once

#include "solver/domain/domain.h"

/* Collective. Fails with BAD_INPUT unless all have the same kernels, since results would otherwise depend on which
 * rank has which cell. Finds the most ranks that share one card, or 0 on CPUs. */
status peers_compare(const domain *d, int *ranks_per_card, error *err);
