/* Named points, and the tables that list them. */
#pragma once

#include "points/place.h"
#include "text/warnings.h"

enum { STATIONS_MAX_MIB = 64, STATION_XML_MAX_MIB = 1024, MAX_STATIONS = 1000000, MAX_STATION_NAME = 200 };
enum { MAX_CODE = 8 }; /* In bytes, as in SAC and in FDSN's identifiers. */

/* Of a row in an inventory, which may list a station once for each channel and epoch. */
typedef struct channel_epoch {
  char location[MAX_CODE + 1], channel[MAX_CODE + 1];
  double start, end; /* In seconds since 1970, infinite if it is open, and NAN if it cannot be read. */
} channel_epoch;

/* What tells a station's traces from all others in SAC files. It is ASCII. */
typedef struct station_id {
  char network[MAX_CODE + 1], station[MAX_CODE + 1], location[MAX_CODE + 1];
} station_id;

typedef struct station {
  char *name;                 /* Unique, and fit for a file's name. It owns the next two. */
  const char *code, *network; /* The name without the network and the location; and the network or "". */
  int64_t index;              /* In the list of all ranks' stations, from 0. */
  given_place given;
  double surveyed;        /* The sensor's elevation in the real world, if its file has that; or NAN. */
  double well_top;        /* The highest such elevation in its well, or NAN if it is not one of several there. */
  bool wants_fluid;       /* Its file says that it is a microphone or a hydrophone. */
  bool has_default_level; /* Its z or its elevation is from a file, and no key says what is meant. */
  bool has_medium;        /* Its file says whether it is in a solid or a fluid, as a run's own table does. */
  bool shares_code;       /* With another sensor of its station. The location code tells them apart. */
  channel_epoch epoch;
  station_id id; /* See stations_identify. */

  /* The model fills these in. */
  double position[3];
  double longitude, latitude; /* In degrees, or NAN if neither the input nor a projection gives them. */
  double convergence;         /* The azimuth of the y axis there, in degrees clockwise from true north. */
  double elevation, burial;   /* The ground's height there, and the depth below it; NAN where there is no ground. */
  double shift;               /* How far it lies above its z or its surveyed elevation, in m. */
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

/* Adds a dot and a label to the name, and to the code too unless the station `shares_code`. */
status station_add_label(station *s, const char *label, error *err);

typedef enum station_format {
  STATIONS_AUTO,
  STATIONS_TABLE,   /* name, x, y, z, or the columns that a header names, as in FDSN's text. */
  STATIONS_SPECFEM, /* name, network, latitude, longitude, elevation, burial. */
  STATIONS_SEISSOL, /* x, y, z. They are named by their number, from 00001 on. */
  STATIONS_BBP,     /* longitude, latitude, name, and any more, as in the SCEC Broadband Platform. */
  STATIONS_XML      /* FDSN StationXML. */
} station_format;

typedef struct station_options {
  station_format format;
  coordinate_kind coordinates;
  bool z_down, depth_is_z;
  bool elevation_is_z; /* No level is taken for a surveyed one, and a negative depth is a height. */
  bool in_fluid;       /* The caller wants microphones or hydrophones. */
  bool level_known;    /* The caller puts them at a level of its own, so the file needs none. */
  const char *prefix;  /* Of each name, or NULL. */
  const double *time;  /* NULL, or the moment whose epochs count, in seconds since 1970. */
} station_options;

/* Adds the stations of a file. Borrows `path`. The default options are all 0. */
status stations_read(stations *list, const char *path, const station_options *options, warnings *notes, error *err);

/* Gives each station an `id` that no other has, even in another case. */
status stations_identify(const stations *list, error *err);

/* Refuses names that are equal but for their case, since they are one file on some systems. */
status stations_check_distinct(const stations *list, error *err);

/* Of the stations from `first` on, removes those whose flag is false, and numbers the rest anew. */
void stations_keep(stations *list, int64_t first, const bool *kept);

void stations_free(stations *list);
