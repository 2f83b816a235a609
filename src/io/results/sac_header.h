/* The header of a SAC file, version 6, in this machine's byte order. */
#pragma once

#include "model/model.h"

/* The format's own names for the places in `real`, `whole` and `text`, and for its constants. */
enum { SAC_DELTA = 0, SAC_NPTS = 9 };
enum { DEPMIN = 1, DEPMAX, B = 5, E, O, STLA = 31, STLO, STEL, STDP, EVLA, EVLO, EVDP = 38, MAG, USER0 };
enum { DIST = 50, AZ, BAZ, DEPMEN = 56, CMPAZ, CMPINC };
enum { NZYEAR, NZJDAY, NZHOUR, NZMIN, NZSEC, NZMSEC, NVHDR, IFTYPE = 15, IDEP, IZTYPE, IMAGTYP = 25 };
enum { LEVEN = 35, LOVROK = 37, LCALDA };
enum { KSTNM = 0, KEVNM = 8, KUSER0 = 136, KUSER1 = 144, KCMPNM = 160, KNETWK = 168, KINST = 184, WORD = 8 };
enum { UNSET = -12345, ITIME = 1, IUNKN = 5, IDISP, IVEL, IACC, IB = 9, IO = 11, IMW = 55, VERSION = 6 };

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
