/* The header of a SAC file, version 6, in this machine's byte order. */
#pragma once

#include "setup/model.h"

/* The format's own names for places in `real`, */
enum { SAC_DELTA, SAC_DEPMIN, SAC_DEPMAX, SAC_B = 5, SAC_E, SAC_O };
enum { SAC_STLA = 31, SAC_STLO, SAC_STEL, SAC_STDP, SAC_EVLA, SAC_EVLO, SAC_EVDP = 38, SAC_MAG, SAC_USER0 };
enum { SAC_DIST = 50, SAC_AZ, SAC_BAZ, SAC_DEPMEN = 56, SAC_CMPAZ, SAC_CMPINC };
enum { SAC_LOW_PASS = SAC_USER0 + 7 }; /* Ours: the corner of the sources' filter, its order, and 1 if it is causal. */

/* in `whole`, */
enum { SAC_NZYEAR, SAC_NZJDAY, SAC_NZHOUR, SAC_NZMIN, SAC_NZSEC, SAC_NZMSEC, SAC_NVHDR, SAC_NPTS = 9 };
enum { SAC_IFTYPE = 15, SAC_IDEP, SAC_IZTYPE, SAC_IMAGTYP = 25, SAC_LEVEN = 35, SAC_LOVROK = 37, SAC_LCALDA };

/* and in `text`, whose words have SAC_WORD bytes; */
enum { SAC_KSTNM = 0, SAC_KEVNM = 8, SAC_KUSER0 = 136, SAC_KUSER1 = 144, SAC_KCMPNM = 160, SAC_KNETWK = 168 };
enum { SAC_KHOLE = 24, SAC_KINST = 184, SAC_WORD = 8 };

/* and for their values. */
enum { SAC_ITIME = 1, SAC_IUNKN = 5, SAC_IDISP, SAC_IVEL, SAC_IACC, SAC_IB = 9, SAC_IO = 11, SAC_IMW = 55 };
enum { SAC_UNSET = -12345, SAC_VERSION = 6 };

#define SAC_WRITER "seissolc" /* In kinst. */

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
