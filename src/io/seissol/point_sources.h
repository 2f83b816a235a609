/* Reads SeisSol's files of point sources, and gives them our signs. */
#pragma once

#include "base/error.h"

#include <stdlib.h>

/* With g linear between the samples, the moment rate is moment * g(t), and the force is force * g(t). */
typedef struct sampled_source {
  double position[3];
  double moment[6]; /* xx, yy, zz, xy, yz, xz. nrf_read leaves a potency here, which the moduli turn into a moment. */
  double force[3];
  double mu; /* To take for that, or 0 for the material's. */
  double start, interval;
  int64_t first, count; /* Among the samples of the list. */
} sampled_source;

typedef struct sampled_sources {
  int64_t count;
  sampled_source *list;
  double *samples;
} sampled_sources;

enum { SOURCES_MAX_MIB = 256, SOURCES_MAX_POINTS = 100000, SOURCES_MAX_SAMPLES = 20000000 };

/* Type 50, a text file, and type 42, a netCDF file. Release `out` after a failure too. */
status fsrm_read(const char *path, sampled_sources *out, error *err);
status nrf_read(const char *path, sampled_sources *out, error *err);

/* Either, as the file's first bytes tell. */
status sampled_sources_read(const char *path, sampled_sources *out, error *err);

/* Keeps one zero at either end. A source that is all zeros is left with no samples. */
void sampled_source_trim(sampled_source *s, const double *samples);

static inline void sampled_sources_free(sampled_sources *s) {
  free(s->list);
  free(s->samples);
  *s = (sampled_sources){0};
}
