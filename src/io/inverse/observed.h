/* Reads the traces of one station from CSV and SAC files, whoever wrote them. Nothing here is collective. */
#pragma once

#include "inverse/processing.h"
#include "model/points.h"
#include "results/recording.h"
#include "results/sac_header.h"

enum { OBSERVED_MAX_MIB = 1024, MOST_OBSERVED = 4 * COLUMNS };

typedef struct observed {
  int column;          /* Of recording.h. Every velocity has VX. */
  double direction[3]; /* Of a velocity: a unit vector. */
  bool geographic;     /* The direction is in true east, north and up, not in x, y and z. */
  bool in_nanometres;  /* So its file says. */
  const char *file;    /* Borrowed. */
  samples samples;     /* In simulated time. */
} observed;

/* Starts zeroed. */
typedef struct observed_list {
  int count;
  observed items[MOST_OBSERVED];
} observed_list;

/* Adds a trace of a column, with no samples. A velocity lies along its axis. NULL if the list is full. */
observed *observed_add(observed_list *list, int column, const char *file);

/* The column that a name stands for, in any case, or -1. */
int observed_column(const char *name, size_t length);

void observed_free(observed_list *list);

/* Adds each column that the header names. */
status observed_read_csv(const char *path, const char *file, observed_list *list, error *err);

/* The names in a SAC file's header; "" where it has none. False if it is no SAC file. */
bool observed_peek_sac(const char *path, station_id *out);

/* `column` is what the file's name says it holds, or -1. `event` has the run's clock. */
status observed_read_sac(const char *path, const char *file, int column, const model_event *event, observed_list *list,
                         error *err);
