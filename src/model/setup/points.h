/* The keys `sources` and `receivers`. What returns a status is collective, unless it says otherwise. */
#pragma once

#include "config/config.h"
#include "mesh/slice.h"
#include "physics/material.h"
#include "physics/sources.h"
#include "points/stations.h"

typedef struct model model;

enum { MODEL_MAX_SHOWN = 2000 };

/* A band ends where the spectrum stays under this share of its peak: at 0.39 / sigma for a Gaussian. */
#define BAND_LEVEL 0.05

/* All the sources together. It is the same on all ranks. */
typedef struct model_event {
  double moment, magnitude; /* The sum of the scalar moments in N m, and its Mw; 0 and NAN if there are only forces. */
  double impulse;           /* The sum of the forces' lengths, in N s. */
  double peak_moment, peak_impulse; /* The same sums for the pulses that cancel, each at its largest. */
  double delay;                     /* Of all, in s, under the defaults of version 1. */

  low_pass filter; /* See model_common_filter. */

  double origin_time; /* In seconds of UTC since 1970, or NAN if no source has one. */
  double origin_at;   /* The solver's time at that moment. */

  /* Of the source that starts first. Degrees, and the depth below the ground, are NAN if they are not known. */
  double hypocenter[3], longitude, latitude, depth;

  int64_t shown_count;
  double (*shown)[3]; /* The positions of all sources and subfaults, or an even choice of at most MODEL_MAX_SHOWN. */
} model_event;

/* A few lines that say how the sources radiate, so that a misread one shows. */
enum { MODEL_MECHANISM_LINES = 10 };
typedef struct model_mechanisms {
  int count;
  char lines[MODEL_MECHANISM_LINES][256];
  double tensors[MODEL_MECHANISM_LINES][STRESSES]; /* That each line describes, or zeros. */
} model_mechanisms;

/* The sources in a few strokes, for a map. It is the same on all ranks. */
enum { MODEL_MAX_OUTLINES = 48, MODEL_MAX_MARKS = 30 };
typedef struct model_sketch {
  int outline_count;
  double outlines[MODEL_MAX_OUTLINES][4][3]; /* Rectangles that hold the finite faults, from the upper edge on. */
  int64_t mark_count;                        /* Of the faults' hypocentres and all other points, */
  double marks[MODEL_MAX_MARKS][3];          /* and the first of those. */
} model_sketch;

/* The low-pass of a config's sources. Its frequency is 0 if none has one, and FILTERS_DIFFER unless all agree. */
enum { FILTERS_DIFFER = -1 };
low_pass model_common_filter(const node *config);

/* The receivers of all ranks that were snapped on to the ground. */
typedef struct model_snaps {
  int64_t count;
  bool has_buried;
  double largest; /* The shift, up, in m. */
  char name[MAX_STATION_NAME + 1];
} model_snaps;

/* What one of the problem's sources is a piece of. */
typedef struct piece_origin {
  int64_t index;  /* Of its source, among those of all ranks. */
  int32_t spread; /* Its point's place among those that are spread, or NOT_SPREAD if it is the whole source. */
  int32_t home;   /* The rank that has its source. */
} piece_origin;

enum { NOT_SPREAD = -1 };

typedef struct model_points {
  struct points_draft *draft; /* Only while the model is loaded. */
  double band;                /* The highest frequency of any pulse, or 0 if there is none. */
  double summed_band;         /* That of the sources together. */
  double echo_time;           /* From which t on an absorbing face can be heard at a receiver, or NAN. */
  model_event event;
  model_mechanisms mechanisms;
  model_sketch sketch;

  /* The problem's sources: those that stay points, and this rank's cells' shares of those that are spread. */
  point_source *pieces;
  piece_origin *origins;
  int32_t spread_count; /* Of the points that are spread, on all ranks. */
  comm_received shares; /* Which the pieces point into: see sources_spread.c. */

  int64_t source_count;
  point_source *sources; /* Those that lie in this rank's cells. */
  int64_t *indices;      /* Each one's place in the list of all ranks' point sources. */
  double *weights;       /* Each one's part in the event's moment, or in its impulse if it has no moment. */
  double *turns;         /* The convergence by which each was turned from true north to the mesh's axes, or 0. */
  double *terms;         /* Room for two numbers for each, in which sums are made. */

  time_table **tables; /* Those that the sources borrow. */
  int64_t table_count, table_capacity;
  struct seissol_samples *seissol_file; /* The last that was read, while the model is loaded. */

  bool has_old_codes;     /* Its SAC files are those of a stored run, whose codes are not the stations' ids. */
  const stations *stored; /* NULL, or those of a stored run, which stand in for the config's. */
  model_snaps snaps;
  stations stations; /* This rank's, in the order of the problem's receivers. */
  mesh_point *receivers;
  global_id *receiver_ids;
  stations skipped; /* Those of all ranks that lie outside. Their positions are NAN where they are not known. */
} model_points;

/* Both are collective, and give the same bits on any number of ranks. They are in N m, or in N s if there are only
 * forces: what has been released up to a time of the solver's, and the amplitude spectrum of its rate. */
double model_moment_released(const model *m, double time);
double model_moment_spectrum(const model *m, double frequency);

/* Collective. The frequency above which that spectrum stays under `level` times its peak; 0 without sources. */
double model_moment_top_frequency(const model *m, double level);

/* Not collective. A line about the moment and any delay, and one about the snaps; "" if there is nothing to say. */
void model_describe_sources(const model *m, char *text, size_t size);
void model_describe_snaps(const model *m, char *text, size_t size);
void model_describe_skipped(const model *m, char *text, size_t size); /* Names as many as fit. */

/* The steps of loading. The first is not collective, needs no mesh, and does nothing a second time. The second finds
 * the points' cells in the slices, the third follows those to their `owners`, and the last works on the parts. */
status model_read_points(const node *config, model *m, error *err);
status model_locate_points(const node *config, const mesh_slice *s, model *m, error *err);
status model_move_sources(const mesh_slice *s, const int32_t *owners, model *m, error *err);
status model_load_points(const node *config, model *m, error *err);

void model_points_free(model_points *points);
