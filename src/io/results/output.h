/* The folder that a run writes to. Keeps the results of earlier runs, and keeps two runs apart. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* What a run writes in the folder. All of these are set aside before the next run. */
#define OUTPUT_RECEIVERS "receivers"
#define OUTPUT_SUMMARY "summary.json"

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
