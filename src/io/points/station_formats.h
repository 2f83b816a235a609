/* The readers behind stations_read. Private to this module. */
#pragma once

#include "points/stations.h"

typedef struct station_reading {
  const char *path;
  const station_options *options;
  stations *list;
  int64_t first;      /* The first of this file's in the list. */
  bool is_inventory;  /* It may list a station several times. The format's reader sets this, and the next two. */
  bool lists_grounds; /* An elevation without a depth is the ground's, as in FDSN's formats. */
  bool qualifies;     /* Names always have their networks. */
  warnings *notes;
  error *err;
} station_reading;

/* One row of a file. Numbers that it lacks are NAN, and texts "". */
typedef struct station_entry {
  int64_t line;
  const char *name, *network, *location, *channel, *start, *end;
  double at[2];
  double z, depth, elevation; /* The first that is given counts. */
  bool is_height;             /* The depth was given as a height above the ground. */
} station_entry;

/* Adds a station for the row, which is then the last of the list. Its position is taken to be in degrees. */
status station_add_entry(station_reading *r, const station_entry *entry);

status station_table_read(station_reading *file);
status station_xml_read(station_reading *r);

/* Leaves one of an inventory's rows for each place at which a station had a sensor at the time of the event. */
status station_merge_epochs(station_reading *r);

/* Whether a channel has a code like HHZ, and not a recorder's number. */
bool channel_is_seed(const char *channel);

/* Whether a channel's code is that of a microphone, a hydrophone or a barometer. */
bool channel_measures_pressure(const char *channel);
