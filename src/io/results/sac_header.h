/* The header of a SAC file, version 6, in this machine's byte order. Private to this module. */
#pragma once

#include "model/model.h"

enum { SAC_DELTA = 0, SAC_NPTS = 9 };

typedef struct sac_header {
  float real[70];
  int32_t whole[40];
  char text[192];
} sac_header;

/* Of the samples in a file. */
typedef struct sac_tally {
  int64_t count;
  double sum;
  float least, most;
} sac_tally;

sac_header sac_header_of(const model *m, const station *s, int column, const sac_tally *samples);
