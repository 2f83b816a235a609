#include "seissol/point_sources.h"

#include <stdlib.h>

const int moment_axes[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {1, 2}, {0, 2}};

void sampled_sources_free(sampled_sources *s) {
  free(s->list);
  free(s->samples);
  *s = (sampled_sources){0};
}
