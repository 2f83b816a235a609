/* The sources while they are loaded. Each item of the key `sources` is read, then all their places are located, then
 * each rank makes the point sources in its own cells, and last all are put on one clock. */
#pragma once

#include "model/points_locate.h"
#include "points/cmt.h"
#include "points/srf.h"

typedef struct source_item {
  const node *keys;
  const struct source_kind *kind;
  const char *path; /* Of a file. */
  srf fault;
  cmt events;
  int64_t first_point, point_count;
  int64_t first_own, own_count; /* Among this rank's point sources. */

  double origin_time; /* NAN if it has none. */
  double offset;      /* Of its clock from the run's, before the common delay. */
  bool may_delay;     /* Whether it puts off all sources, if it begins before t = 0. */
  low_pass filter;    /* Its frequency is 0 if there is none. */
  double resolved;    /* For a CMTSOLUTION with a step: the frequency that all the cells of its steps resolve. */
} source_item;

typedef struct source_list {
  model *m;
  int64_t item_count;
  source_item *items;

  int64_t point_count, point_capacity;
  model_point *points;
  double *starts; /* Of each point, by its item's clock. It is filled in with the point sources. */

  int64_t next_index;       /* Of the next point source, among those of all ranks. */
  int64_t tied_count;       /* Of the points so far that lie between cells. */
  time_function unfiltered; /* The last one that was filtered, and what became of it. */
  const time_table *filtered;
  error *err;
} source_list;

/* Neither step is collective. The first adds the item's points, and the second its point sources. */
typedef struct source_kind {
  status (*read)(source_list *l, source_item *item);
  status (*make)(source_list *l, source_item *item);
} source_kind;

extern const source_kind source_in_config, source_in_cmt, source_in_srf;

status sources_add_point(source_list *l, const source_item *item, given_place given);

/* The same for a place in a file. Once the item has them all, the second settles whether they are in degrees. */
status sources_add_file_point(source_list *l, const source_item *item, double longitude, double latitude, double depth);
void sources_settle_coordinates(source_list *l, const source_item *item);

/* Says what keeps a point from having this moment. The caller adds the place to the message. */
status sources_check_point(const source_list *l, const model_point *point, const double moment[STRESSES]);

/* Turns a source that is placed by longitude and latitude from true north to the mesh's axes. */
void sources_turn(const source_list *l, const model_point *point, point_source *source);

/* Every rank calls this for every point source, but only the point's owner need fill it in. That one filters it, and
 * takes over `table`, which is its function's or NULL. `weight` is its part in the sum of the scalar moments. */
status sources_add(source_list *l, source_item *item, const model_point *point, point_source source, time_table *table,
                   double weight);

/* These three read the key `time_function`. The last makes a table, which the caller frees, if the pulse needs one. */
low_pass sources_read_filter(const node *keys);
const node *sources_find_pulse(const node *keys); /* NULL if it has only a filter, or is not there. */
status sources_read_pulse(const node *keys, model *m, time_function *out, time_table **table, error *err);

/* The seconds between two moments in UTC, to the microsecond, beyond which a date has only rounding. 0 if `moment` is
 * NAN. */
double sources_time_after(double moment, double origin);

/* Collective. */
status sources_set_clock(source_list *l);
status sources_sum_up(source_list *l);
