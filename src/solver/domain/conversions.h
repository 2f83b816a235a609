/* The element sets of kernels/orders.tg: one for each pool of slots that a cell reads beside a cell of another order.
 * Each has only KERNEL_UPDATE and KERNEL_REVERSE, and only an interior. An element's cell is the one that reads it. */
#pragma once

#include "solver/domain/domain.h"

/* The arrays give each side the first slot of its own ring and of its neighbour's, plus 1. All ranks get the same
 * sets. */
status conversions_create(domain *d, const int32_t *first, const int32_t *other_first, error *err);
