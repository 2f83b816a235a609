/* The watched sides, as the list and pools of kernels/peaks.tg. */
#pragma once

#include "solver/domain/domain.h"

typedef struct watch {
  array *peaks, *drift;
} watch;

status watch_create(domain *d, watch *out, error *err);

/* Bring the host's or the device's copy up to date. */
status watch_fetch(const watch *w, const domain *d, error *err);
status watch_send(const watch *w, const domain *d, error *err);

/* All that the host's copy holds of one side. */
int watch_record_size(const watch *w);
void watch_read(const watch *w, const domain *d, int64_t side, double *record);
void watch_write(const watch *w, const domain *d, int64_t side, const double *record);

/* The same in SI units, as [point][PEAKS]. */
void watch_peaks(const watch *w, const domain *d, int64_t side, double *peaks);
