/* Binary SAC files: a header, and then the samples as floats. Versions 6 and 7 are read in either byte order. Version 6
 * is written, in this machine's. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

/* The format's own names for places in `real`, */
enum { SAC_DELTA, SAC_DEPMIN, SAC_DEPMAX, SAC_B = 5, SAC_E, SAC_O };
enum { SAC_STLA = 31, SAC_STLO, SAC_STEL, SAC_STDP, SAC_EVLA, SAC_EVLO, SAC_EVDP = 38, SAC_MAG, SAC_USER0 };
enum { SAC_DIST = 50, SAC_AZ, SAC_BAZ, SAC_DEPMEN = 56, SAC_CMPAZ, SAC_CMPINC };

/* in `whole`, */
enum { SAC_NZYEAR, SAC_NZJDAY, SAC_NZHOUR, SAC_NZMIN, SAC_NZSEC, SAC_NZMSEC, SAC_NVHDR, SAC_NPTS = 9 };
enum { SAC_IFTYPE = 15, SAC_IDEP, SAC_IZTYPE, SAC_IMAGTYP = 25, SAC_LEVEN = 35, SAC_LOVROK = 37, SAC_LCALDA };

/* and in `text`, whose words have SAC_WORD bytes; */
enum { SAC_KSTNM = 0, SAC_KEVNM = 8, SAC_KUSER0 = 136, SAC_KUSER1 = 144, SAC_KCMPNM = 160, SAC_KNETWK = 168 };
enum { SAC_KHOLE = 24, SAC_KINST = 184, SAC_WORD = 8 };

/* and for their values. */
enum { SAC_ITIME = 1, SAC_IUNKN = 5, SAC_IDISP, SAC_IVEL, SAC_IACC, SAC_IB = 9, SAC_IO = 11, SAC_IMW = 55 };
enum { SAC_UNSET = -12345, SAC_VERSION = 6 };

typedef struct sac_header {
  float real[70];
  int32_t whole[40];
  char text[192];
} sac_header;

/* A header with nothing set. */
sac_header sac_unset_header(void);

void sac_set_real(sac_header *h, int place, double value); /* NAN unsets it. */
void sac_set_word(sac_header *h, int place, const char *word);

/* The shortest decimal that gives the stored number, which is what its writer meant: 0.01, not 0.0099999998. NAN if it
 * is not set. */
double sac_get_real(const sac_header *h, int place);

void sac_get_word(const sac_header *h, int place, char out[SAC_WORD + 1]); /* "" if it is not set. */

/* In seconds since 1970, or NAN. */
double sac_reference_time(const sac_header *h);

/* The size of a file with so many samples. */
static inline int64_t sac_file_bytes(int64_t count) {
  return (int64_t)sizeof(sac_header) + count * (int64_t)sizeof(float);
}

typedef struct sac_file {
  sac_header header; /* In this machine's byte order. */
  int64_t bytes;
  int64_t stored; /* The samples that it has room for, whatever the header says. */
  bool is_swapped;
  FILE *stream;
} sac_file;

/* False if the file cannot be read, or is no SAC file. Close it either way. */
bool sac_open(const char *path, sac_file *out);

/* The first `count` samples, with NAN for those that cannot be read. Released with free(); NULL if memory runs out. */
double *sac_read_samples(const sac_file *f, int64_t count);

void sac_close(sac_file *f);

/* All the samples that a file has, since a kill may have left its header behind. NULL if there is no such file, or
 * memory runs out. */
double *sac_read(const char *path, int64_t *count, double *interval);
