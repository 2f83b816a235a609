/* The compensated cells, as the list of kernels/compensation.tg. losses.h makes, fetches and sends their records. */
#pragma once

#include "solver/domain/domain.h"

status compensation_create(domain *d, error *err);

/* The host's copy of the stress of the compensated cell in that place: its remainder, bulk and arrears. */
int compensation_record_size(const domain *d);
void compensation_read(const domain *d, int64_t place, double *record);
void compensation_write(const domain *d, int64_t place, const double *record);
