/* Brings rows about stations or sources from all ranks to rank 0, in the order of the input. All is collective. */
#pragma once

#include "setup/model.h"

/* Each row starts with its index in the input, as an int64_t. `rows` is NULL if memory ran out. */
status gather_in_order(const comm *ranks, const void *rows, int64_t count, size_t row_bytes, comm_received *out,
                       error *err);

typedef struct station_row {
  int64_t index;
  double position[3], longitude, latitude;
  bool in_fluid;
  char name[MAX_STATION_NAME + 1];
  double shift;
  station_id id;
  double convergence;
  double density; /* Of its cell, or NAN if the model has no mesh. */
} station_row;

/* A station_row for each station. */
status gather_stations(const model *m, comm_received *out, error *err);
