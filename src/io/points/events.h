/* The point sources of a file, whatever its format. All is in SI here, and in east, north and up. */
#pragma once

#include "points/mechanism.h"
#include "text/warnings.h"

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
  EVENT_PULSES
} event_pulse;

typedef struct point_event {
  char name[EVENT_MAX_NAME + 1];
  double origin_time; /* In UTC; NAN if the file has no date. */
  double shift;       /* From then to the centre of the pulse, or to the start of one that has no centre. */
  event_pulse pulse;
  double half_duration;       /* NAN if the file has none. For some forces it is a frequency or a period. */
  double longitude, latitude; /* Of the centroid. They may be x and y in metres. */
  double depth, moment[STRESSES], force[3];
  const char *lack;         /* NULL, or what it would need to be a source. */
  bool has_other_magnitude; /* Its moment comes from a magnitude that is not said to be Mw. */
  int64_t line;
} point_event;

typedef struct event_list {
  int64_t count, capacity;
  point_event *events;
} event_list;

/* Release `out` with events_free, after a failure too. */
typedef status event_reader(const char *path, event_list *out, warnings *notes, error *err);

event_reader cmt_read, forcesolution_read, ndk_read, quakeml_read;

status events_add(event_list *list, const point_event *e, error *err);

/* From Mrr, Mtt, Mpp, Mrt, Mrp and Mtp, where r is up, t south and p east, in a `unit` of so many N m. */
void event_set_tensor(point_event *e, const double spherical[STRESSES], double unit);

/* The time in a catalogue's line for a hypocentre: its first six numbers, of which the year may touch the catalogue's
 * code. NAN if they are no date. */
double event_time_in(const char *line);

void events_free(event_list *list); /* Accepts a zeroed value. */
