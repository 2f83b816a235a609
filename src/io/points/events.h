/* The point sources of a file, whatever its format. All is in SI here, and in east, north and up. */
#pragma once

#include "points/moment.h"
#include "text/warnings.h"

#include <stdbool.h>

enum { EVENTS_MAX_MIB = 256, EVENT_MAX_NAME = 159 };

/* In the order of SPECFEM's numbers for a force's time function. A moment has the first. */
typedef enum event_pulse {
  PULSE_GAUSSIAN,
  PULSE_RICKER,
  PULSE_STEP,
  PULSE_SINE,
  PULSE_MESCHEDE,
  PULSE_BRUNE,
  PULSE_SMOOTH_BRUNE,
  PULSE_EXTERNAL /* Its samples are in a file of their own. */
} event_pulse;

typedef struct point_event {
  char name[EVENT_MAX_NAME + 1];
  double origin_time; /* In UTC; NAN if the file has no date. */
  double shift;       /* From then to the centre of the pulse, or to the start of one that has no centre. */
  event_pulse pulse;
  int64_t external;           /* For such a pulse, its index in the list. */
  double half_duration;       /* NAN if the file has none. For some forces it is a frequency or a period. */
  double longitude, latitude; /* Of the centroid. They may be x and y in metres. */
  double depth, moment[STRESSES], force[3];
  const char *lack;         /* NULL, or what it would need to be a source. */
  bool has_other_magnitude; /* Its moment comes from a magnitude that is not said to be Mw. */
  int64_t line;
} point_event;

/* SPECFEM's external time function. */
typedef struct external_pulse {
  char *path;
  const struct time_table *table; /* Borrowed, and NULL until its user has read the file. */
} external_pulse;

typedef struct event_list {
  int64_t count, capacity;
  point_event *events;
  int64_t external_count, external_capacity;
  external_pulse *externals;
} event_list;

typedef struct cmt_options {
  bool has_forces;   /* It is a FORCESOLUTION. */
  bool skips_pulses; /* Lines that name external time functions are skipped. */
} cmt_options;

/* Release `out` with events_free, after a failure too. */
status cmt_read(const char *path, cmt_options options, event_list *out, warnings *notes, error *err);
status ndk_read(const char *path, event_list *out, error *err);
status quakeml_read(const char *path, event_list *out, error *err);

status events_add(event_list *list, const point_event *e, error *err);

/* From Mrr, Mtt, Mpp, Mrt, Mrp and Mtp, where r is up, t south and p east, in a `unit` of so many N m. */
void event_set_tensor(point_event *e, const double spherical[STRESSES], double unit);

/* The time in a catalogue's line for a hypocentre: its first six numbers, of which the year may touch the catalogue's
 * code. NAN if they are no date. */
double event_time_in(const char *line);

void events_free(event_list *list); /* Accepts a zeroed value. */
