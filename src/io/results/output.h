/* The folder that a run writes to. Keeps the results of earlier runs, and keeps two runs apart. */
#pragma once

#include "comm/comm.h"

#include <stdbool.h>

/* Rises when a field of summary.json, a column or a dataset changes its meaning or goes. */
enum { OUTPUT_FORMAT_VERSION = 1 };

/* What a run writes in the folder. All of these are set aside before the next run. */
#define OUTPUT_RECEIVERS "receivers"
#define OUTPUT_RECEIVERS_H5 "receivers.h5"
#define OUTPUT_ENERGY "energy.csv"
#define OUTPUT_CHECKPOINT "checkpoint.h5"
#define OUTPUT_SUMMARY "summary.json"
#define OUTPUT_REPORT "report.html"
#define OUTPUT_VOLUME "volume" /* These two are named after their keys, and each has a NAME.xdmf beside it. */
#define OUTPUT_SURFACE "surface"
#define OUTPUT_MAPS "maps.h5"
#define OUTPUT_MAPS_XDMF "maps.xdmf"
#define OUTPUT_GRADIENT "gradient.h5"
#define OUTPUT_GRADIENT_XDMF "gradient.xdmf"
#define OUTPUT_MISFITS "misfits.csv"
#define OUTPUT_AS_RUN "as_run"
#define OUTPUT_CONFIG OUTPUT_AS_RUN "/config.yaml"
#define OUTPUT_RUN OUTPUT_AS_RUN "/run.json"
#define OUTPUT_STATIONS OUTPUT_AS_RUN "/stations.csv"
#define OUTPUT_SOURCES OUTPUT_AS_RUN "/sources.csv"

typedef struct output output;

/* Without writing anything, refuses a folder that cannot be written or made, or has under `bytes` of room. */
status output_check(const char *directory, double bytes, error *err);

/* Refuses an input file that setting earlier results aside would move. `input` may be NULL. */
status output_check_input(const char *directory, const char *input, error *err);

/* Collective. Makes the folder and holds it against other runs. A restart waits a few seconds for the ranks of a killed
 * run to let go of it. Call output_close after a failure too. */
status output_open(const comm *ranks, const char *directory, bool restart, output **out, error *err);

/* Collective. Moves earlier results to previous/N, with the next free N. */
status output_set_aside(output *o, error *err);

/* Collective. Removes what marks a run as finished, for one that goes on. */
status output_reopen(output *o, error *err);

/* Collective. Returns when the disk has all that any rank has written, so that it outlasts the failure of a machine. */
status output_sync(const output *o, error *err);

/* Where earlier results went, on rank 0, or NULL if there were none. */
const char *output_previous(const output *o);

void output_close(output *o); /* Accepts NULL. */
