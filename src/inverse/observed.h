/* Reads the traces of one station from CSV and SAC files, whoever wrote them. Nothing here is collective. */
#pragma once

#include "inverse/processing.h"
#include "seismograms/recording.h"
#include "seismograms/sac_header.h"
#include "setup/points.h"

enum { OBSERVED_MAX_MIB = 1024, MOST_OBSERVED = 4 * RECORD_COLUMNS };

/* How much a file tells of a motion's quantity. */
typedef enum testimony { SAYS_QUANTITY, SAYS_NOTHING, HINTS_AT_NO_VELOCITY } testimony;

typedef struct observed {
  int column;        /* Of recording.h. Every *motion*, a displacement, velocity or acceleration, has VX. */
  quantity quantity; /* Velocity for a motion whose file does not say. */
  testimony says;
  double direction[3]; /* Of a motion: a unit vector. */
  bool geographic;     /* The direction is in true east, north and up, not in x, y and z. */
  double unit;         /* In SI units, or NAN if it is in doubt, */
  const char *doubt;   /* and then why. */
  low_pass
      filter; /* As in model_event, that of the run that wrote it. Its frequency is NAN if the file does not say. */
  bool knows_origin; /* Its file says when the origin time is, as SAC does. */
  bool is_simulated; /* No instrument has recorded it. */
  const char *file;  /* Borrowed. */
  samples samples;   /* In simulated time. */
} observed;

/* Starts zeroed. */
typedef struct observed_list {
  int count;
  observed items[MOST_OBSERVED];
} observed_list;

/* Adds a trace of a column, with no samples. A motion lies along its axis. NULL if the list is full. */
observed *observed_add(observed_list *list, int column, const char *file);

/* The others keep their order. */
void observed_remove(observed_list *list, observed *o);

/* The column that a name stands for, in any case, or -1. */
int observed_column(const char *name, size_t length);

/* The factor to SI units of a text such as " (cm/s)": 1 if it is empty, and NAN if it is no known unit of `of`. */
double observed_unit(const char *text, quantity of);

/* The same for a unit of time. */
double observed_time_unit(const char *text);

void observed_free(observed_list *list);

/* Adds each column that the header names. */
status observed_read_csv(const char *path, const char *file, observed_list *list, error *err);

/* The names in a SAC file's header; "" where it has none. False if it is no SAC file. */
bool observed_peek_sac(const char *path, station_id *out);

/* `column` is what the file's name says it holds, or -1. `event` has the run's clock. */
status observed_read_sac(const char *path, const char *file, int column, const model_event *event, observed_list *list,
                         error *err);
