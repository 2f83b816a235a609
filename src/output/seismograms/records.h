/* The files of each format of seismogram, for recorder.c, which writes them, and for those that read them back. */
#pragma once

#include "folder/inventory.h"
#include "hdf5/h5_file.h"
#include "seismograms/recording.h"
#include "setup/model.h"
#include "text/path.h"

/* The records of this rank's receivers. It does not change, so the writer's thread may read it. */
typedef struct record_set {
  const model *model;
  recording recording;
  const char *directory;
} record_set;

/* Successive samples of one receiver, each of recording.width values. */
typedef struct record_rows {
  int64_t first, count, capacity;
  double *values;
} record_rows;

/* DIRECTORY/receivers/NAME.ENDING, or DIRECTORY/receivers/NAME.COLUMN.sac. */
file_path record_path_of(const char *directory, const char *name, const char *ending);
file_path sac_path_of(const char *directory, const char *name, int column);

#define RECORDS_HDF5 "receivers.h5"

/* Lists the files of these formats and columns. */
void records_list(const recording *what, inventory *list);

bool records_have_csv(const inventory *list);
bool records_have_sac(const inventory *list, int column);

/* A format with files for each receiver. `kept` samples are from before a checkpoint. `state` is state_bytes, zeroed
 * at first, for each receiver. */
typedef struct record_writer {
  size_t state_bytes;
  double (*bytes)(const record_set *set, double samples); /* About the disk that one receiver takes. */
  status (*check)(const record_set *set, const station *s, void *state, int64_t kept, error *err); /* Only reads. */
  status (*start)(const record_set *set, const station *s, void *state, int64_t kept, error *err);
  status (*append)(const record_set *set, const station *s, void *state, const record_rows *rows, error *err);
} record_writer;

extern const record_writer csv_writer, sac_writer;

/* receivers.h5. What returns a status is collective. */
#define HDF5_COMPLETE "complete_samples"
status hdf5_check(const record_set *set, int64_t kept, error *err);
status hdf5_start(const record_set *set, int64_t kept, h5_file **out, error *err);

/* Not collective. The disk that one receiver takes, and the writing of the rows of `count` stations. */
double hdf5_bytes(const record_set *set, double samples);
status hdf5_append(const record_set *set, h5_file *file, const station *s, const record_rows *rows, int64_t count,
                   error *err);
