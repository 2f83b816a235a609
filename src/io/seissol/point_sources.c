#include "seissol/point_sources.h"

#include "base/numbers.h"
#include "hdf5/h5_input.h"

status sampled_sources_read(const char *path, sampled_sources *out, error *err) {
  return (h5_is_hdf5(path) ? nrf_read : fsrm_read)(path, out, err);
}

void sampled_source_trim(sampled_source *s, const double *samples) {
  const double *g = samples + s->first;
  int64_t first = 0, end = s->count;
  while (first < end && g[first] == 0) first++;
  while (first < end && g[end - 1] == 0) end--;
  if (first < end) {
    first = max_int64(first - 1, 0);
    end = min_int64(end + 1, s->count);
  }
  s->start += (double)first * s->interval;
  s->first += first;
  s->count = end - first < 2 ? 0 : end - first;
}
