/* The folder as_run: the config with every default, and tables of the stations and the sources as they were placed. */
#pragma once

#include "model/model.h"

/* Collective. Makes the folder if need be, and replaces those three files. */
status tables_write(const char *directory, const node *config, const model *m, error *err);

typedef struct station_row {
  int64_t index;
  double position[3], longitude, latitude;
  bool in_fluid;
  char name[MAX_STATION_NAME + 1];
} station_row;

/* Collective. Gives rank 0 a station_row for each station of all ranks, in the order of the input. */
status tables_gather_stations(const model *m, comm_parcel *out, error *err);

typedef struct utc_text {
  char text[64];
} utc_text;

/* Seconds since 1970 as "2019-07-06T03:19:53.040000Z", and NAN as "". */
utc_text utc_text_of(double seconds);
