/* The probes of all groups of faces (see solver/face_group.h). Their pool lies in the staging buffers, as a stream's.
 */
#pragma once

#include "solver/domain/domain.h"

#define PROBED_POOL "probed"

status probes_create(domain *d, error *err);

size_t probes_bytes(const domain *d, int due); /* Of the pool, when that many clusters are due. */

/* Hands over the samples of the steps that end at a tick. */
status probes_take(const domain *d, int64_t tick, int due, const void *pool, error *err);
