/* The folder that a run writes to. Keeps the results of earlier runs, and keeps two runs apart. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

/* What a run writes in the folder. All of these are set aside before the next run. */
#define OUTPUT_RECEIVERS "receivers"
#define OUTPUT_RECEIVERS_H5 "receivers.h5"
#define OUTPUT_ENERGY "energy.csv"
#define OUTPUT_CHECKPOINT "checkpoint.h5"
#define OUTPUT_SUMMARY "summary.json"
#define OUTPUT_REPORT "report.html"
#define OUTPUT_AS_RUN "as_run"
#define OUTPUT_CONFIG OUTPUT_AS_RUN "/config.yaml"
#define OUTPUT_STATIONS OUTPUT_AS_RUN "/stations.csv"
#define OUTPUT_SOURCES OUTPUT_AS_RUN "/sources.csv"

typedef struct output output;

/* Without writing anything, refuses a folder that cannot be written or made, or has under `bytes` of room. */
status output_check(const char *directory, double bytes, error *err);

/* Refuses a folder where setting earlier results aside would take an input file with them. `input` may be NULL. */
status output_check_spares(const char *directory, const char *input, error *err);

/* Makes the folder, holds it against other runs, and moves earlier results to previous/N, with the next free N. */
status output_open(const char *directory, output **out, error *err);

/* Where earlier results went, or NULL if there were none. */
const char *output_previous(const output *o);

void output_close(output *o); /* Accepts NULL. */

/* Opens a result with fopen's `mode`. */
status output_file_open(const char *path, const char *mode, FILE **out, error *err);

/* Closes it, and reports any write to it that failed. */
status output_file_close(FILE *file, const char *path, error *err);

/* Writes directory/name with `print`. The file appears whole or not at all. */
status output_replace(const char *directory, const char *name, void (*print)(FILE *file, const void *context),
                      const void *context, error *err);

/* The hidden name under which a file is written until it is whole. Released with free(); NULL if memory runs out. */
char *output_draft_of(const char *path);

/* Puts a draft in its file's place, and returns when the disk has the new name. */
status output_rename(const char *draft, const char *path, error *err);

/* Returns when the disk has a file's or folder's contents. If it gives false, errno has the cause. */
bool output_sync(const char *path);
