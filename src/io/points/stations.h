/* Named points, and the tables that list them. */
#pragma once

#include "points/place.h"
#include "text/warnings.h"

enum { STATIONS_MAX_MIB = 64, MAX_STATIONS = 1000000, MAX_STATION_NAME = 200 };

typedef struct station {
  char *name;                 /* Unique, and fit for a file's name. It owns the next two. */
  const char *code, *network; /* The name without the network, and the network or "". */
  int64_t index;              /* In the list of all ranks' stations, from 0. */
  given_place given;

  /* The model fills these in. */
  double position[3];
  double longitude, latitude; /* In degrees, or NAN if neither the input nor a projection gives them. */
  double convergence;         /* The azimuth of the y axis there, in degrees clockwise from true north. */
  double elevation, burial;   /* The ground's height there, and the depth below it; NAN where there is no ground. */
  double shift;               /* How far it was moved up to be snapped on to the ground, in m. */
  bool in_fluid;

  const char *origin; /* Borrowed: where it was written, with the line or 0. */
  int64_t line;
} station;

/* Starts zeroed. */
typedef struct stations {
  int64_t count, capacity;
  station *items;
} stations;

/* Copies the name. Refuses one that would not make a plain file name inside a folder. */
status stations_add(stations *list, const char *name, const double position[3], const char *origin, int64_t line,
                    error *err);

/* Gives a station its network. If it is `qualified`, its name becomes NETWORK.CODE. */
status station_join_network(station *s, const char *network, bool qualified, error *err);

typedef enum station_format {
  STATIONS_AUTO,
  STATIONS_TABLE,   /* name, x, y, z, or the columns that a header names. */
  STATIONS_SPECFEM, /* name, network, latitude, longitude, elevation, burial. */
  STATIONS_SEISSOL  /* x, y, z. They are named by their number, from 00001 on. */
} station_format;

typedef struct station_options {
  station_format format;
  coordinate_kind coordinates;
  bool z_down;
  bool level_known;   /* The caller puts them at a level of its own, so the file needs none. */
  const char *prefix; /* Of each name, or NULL. */
} station_options;

/* Adds the rows of a file. Borrows `path`. The default options are all 0. */
status stations_read(stations *list, const char *path, const station_options *options, warnings *notes, error *err);

/* Refuses names that are equal but for their case, since they are one file on some systems. */
status stations_check_distinct(const stations *list, error *err);

void stations_free(stations *list);
