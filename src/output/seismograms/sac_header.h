/* What a run puts into the header of a SAC file. */
#pragma once

#include "sac/sac.h"
#include "setup/model.h"

enum { SAC_LOW_PASS = SAC_USER0 + 7 }; /* The corner of the sources' filter, its order, and 1 if it is causal. */

#define SAC_WRITER "seissolc" /* In kinst. */

/* Of the samples in a file. */
typedef struct sac_tally {
  int64_t count;
  double sum;
  float least, most;
} sac_tally;

sac_header sac_header_of(const model *m, const station *s, int column, const sac_tally *samples);

void sac_channel_code(double interval, int column, char code[4]); /* SEED's, as "BHZ". */
