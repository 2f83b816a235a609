/* The sources while they are loaded. Each item of the key `sources` is read before there is a mesh. Then their
 * places are located and spread in the slices, each rank makes the point sources that reach into its own cells, and
 * last all are put on one clock. */
#pragma once

#include "config/keys_sources.h"
#include "points/events.h"
#include "points/fault.h"
#include "points/samples.h"
#include "points/source_format.h"
#include "setup/event_catalogue.h"
#include "setup/mechanism.h"
#include "setup/points_locate.h"

typedef struct source_item {
  const node *keys;
  const struct source_kind *kind;
  const char *path; /* Of a file. */
  source_format format;
  finite_fault fault;
  event_list events;
  const event_catalogue *catalogue; /* NULL, or that of which it is one event, */
  int64_t event;                    /* with this index. */
  depth_datum datum;
  bool is_levelled;      /* Under terrain its depths count from one z, */
  double level, lowered; /* which was lowered by so much to cover it. */
  bool is_endless;       /* It has a force that goes on after end_time. */
  int64_t first_point, point_count;
  int64_t first_own, own_count;     /* Among this rank's point sources, */
  int64_t first_piece, piece_count; /* and among its pieces. */
  point_source written;             /* Of a source that is written out in the config, */
  time_table *table;                /* and its pulse's table until that is handed on. */
  bool is_tied;                     /* It goes wholly to one of several cells that it touches. */

  double origin_time;   /* NAN if it has none. */
  double offset;        /* The t at which its own times are 0. */
  bool may_delay;       /* Whether it delays all sources under the defaults of version 1. */
  low_pass filter;      /* Its frequency is 0 if there is none. */
  double resolved;      /* For a CMTSOLUTION with a step: the frequency that all the cells of its steps resolve. */
  double band;          /* The top of its pulses' band, or 0 for steps that the mesh shapes. */
  double velocity_band; /* The same for its velocities. */
} source_item;

static const double SOURCE_TOUCHING = 1e-9; /* A barycentric coordinate. */

/* What all ranks know of a point that is spread. */
typedef struct spread_point {
  int64_t point;
  double radius, resolved;          /* The second is the frequency that its cell resolves. */
  material rock;                    /* Of its own cell. */
  bool is_on_jump;                  /* It touches a cell of this rank that is of its kind, but not alike. */
  int32_t home;                     /* The rank that has that cell in its part. */
  int64_t first_share, share_count; /* Among this rank's. */
} spread_point;

/* One cell's share of such a point. */
typedef struct source_share {
  int64_t spread;
  global_id cell;
  double step;      /* That the cell should take, or 0. */
  double weights[]; /* One for each shape and node. */
} source_share;

typedef struct source_list {
  model *m;
  int64_t item_count;
  source_item *items;

  int64_t point_count, point_capacity;
  model_point *points;
  int32_t spread_count;
  spread_point *spreads; /* By rising point. */
  double *starts;        /* Of each point, by its item's clock. It is filled in with the point sources. */

  int64_t next_index;       /* Of the next point source, among those of all ranks. */
  int64_t tied_count;       /* Of the points so far that lie between cells. */
  time_function unfiltered; /* The last one that was filtered, and what became of it. */
  const time_table *filtered;
  error *err;
} source_list;

/* No step is collective. The first adds the item's points, and the last its point sources. The second gives the pulse
 * of one of its points, unfiltered, with a table to free if it has made one. A step has a `sigma` of 0. */
typedef struct source_kind {
  status (*read)(source_list *l, source_item *item);
  status (*pulse)(source_list *l, source_item *item, int64_t point, time_function *out, time_table **table);
  status (*make)(source_list *l, source_item *item);
} source_kind;

extern const source_kind source_in_config, source_in_events, source_in_fault;

/* About the moment that radiates as much. */
double sources_strength(const double moment[STRESSES], const double force[3]);

status sources_add_point(source_list *l, const source_item *item, given_place given, double strength);

/* The same for a place in a file. Once the item has them all, the second settles whether they are in degrees. */
status sources_add_file_point(source_list *l, const source_item *item, double longitude, double latitude, double depth,
                              double strength);
void sources_settle_coordinates(source_list *l, const source_item *item);

/* The first sets what a file's depths count from, before its points are added. The second is collective, and moves
 * them once they are located. */
void sources_set_datum(const source_list *l, source_item *item, depth_datum usual);
status sources_keep_plane(const model_finder *finder, source_list *l, source_item *item);

/* All the records of a file of events. Release `out` after a failure too. */
status sources_read_event_file(const char *path, source_format format, model *m, event_list *out, error *err);

/* Refuses one of an item's events if it cannot be where it was located. */
status sources_check_event(const source_list *l, const source_item *item, int64_t event);

/* These take the keys `event` and `convention`. The second refuses a catalogue. */
bool sources_takes_all_events(const source_item *item);
status sources_choose_events(source_list *l, source_item *item);
void sources_apply_convention(source_list *l, source_item *item);

/* Reads the time functions that the chosen events name. */
status sources_read_externals(source_list *l, source_item *item);

/* The pulse of an event with this half duration, and a table for the caller to free if it needs one. For such a pulse
 * the first gives a formula with about the same band. */
time_function sources_event_shape(const source_item *item, const point_event *e, double half);
status sources_event_pulse(source_list *l, source_item *item, const point_event *e, double half, time_function *out,
                           time_table **table);

/* Whether this rank needs the point's sources, and the material of its cell if so. */
const material *sources_rock_of(const source_list *l, const model_point *point);

/* Says what keeps a point from having this moment. The caller adds the place to the message. */
status sources_check_point(const source_list *l, const model_point *point, const double moment[STRESSES]);

/* Turns a source that is placed by longitude and latitude from true north to the mesh's axes. */
void sources_turn(const source_list *l, const model_point *point, point_source *source);

/* Hands a table to the model, or frees it after a failure. */
status sources_keep_table(source_list *l, time_table *table);

/* Every rank calls this for every point source, but only one that needs it has to fill it in. That one filters it,
 * and takes over `table`, which is its function's or NULL. `weight` is its part in the sum of the scalar moments. */
status sources_add(source_list *l, source_item *item, const model_point *point, point_source source, time_table *table,
                   double weight);

/* These three read the key `time_function`. The last makes a table, which the caller frees, if the pulse needs one. */
low_pass sources_read_filter(const node *keys);
const node *sources_find_pulse(const node *keys); /* NULL if it has only a filter, or is not there. */
status sources_read_pulse(const node *keys, model *m, time_function *out, time_table **table, error *err);

/* The seconds between two moments in UTC, to the microsecond, beyond which a date has only rounding. 0 if `moment` is
 * NAN. */
double sources_time_after(double moment, double origin);

/* Gives each item its offset, and the model its origin time. */
void sources_align_origins(source_list *l);

/* Sets the model's band and its clock's head start. */
status sources_find_band(source_list *l);

/* Of the first pulse whose velocities reach far above a mesh that is made for that band. */
void sources_warn_of_corners(const source_list *l);

/* Collective. The first gives the slices' cells their shares and steps. The second, once those are in the parts, finds
 * each spread point's shares and home. */
status sources_spread(const model_finder *finder, source_list *l);
status sources_index_shares(source_list *l);

/* The point's entry if it is spread, or NULL. */
const spread_point *sources_spread_of(const source_list *l, const model_point *point);
source_share *sources_share(const model *m, int64_t i);
size_t sources_share_bytes(const model *m);

/* Collective. Sends a copy of each of the model's shares to the rank that `owners` names for its cell in the slice. */
status sources_send_shares(const model *m, const mesh_slice *s, const int32_t *owners, comm_received *out, error *err);

/* Whether the strain is smooth from one to the other. */
bool sources_rocks_are_alike(const material *a, const material *b, bool in_one_group);

/* For the keys of `sampled` with `seissol_source`. Release `out` after a failure too. */
status sources_read_seissol_samples(const node *keys, model *m, time_samples *out, error *err);
void sources_forget_seissol_file(model_points *p);

void sources_list_free(source_list *l);

/* Collective. The first sets the clock's lead, and the problem's end_time. */
status sources_set_clock(source_list *l);
status sources_sum_up(source_list *l);
void sources_list_mechanisms(const source_list *l);

void sources_sketch(const source_list *l); /* Not collective. */

/* The area of a pulse, or the most that is ever released by one that `cancels`. */
double sources_amount(const time_function *f, bool *cancels);
