/* The files that one run may write, by which they are told from the user's own. A run keeps its list in
 * as_run/files.csv. Paths count from the results' folder. */
#pragma once

#include "setup/model.h"

enum { INVENTORY_MAX_PATTERNS = 96, INVENTORY_PATTERN_SIZE = 48 };

/* After a folder, this stands for all that is in it. */
#define INVENTORY_ANYTHING "**"

/* Starts zeroed. A pattern that ends in a slash is a folder. A star stands for a station's name in `receivers` and
 * `fault_receivers`, and elsewhere for a snapshot's number. */
typedef struct inventory {
  int count;
  char patterns[INVENTORY_MAX_PATTERNS][INVENTORY_PATTERN_SIZE]; /* In the order in which they are set aside. */
  int64_t station_count, station_capacity;
  char **stations; /* Sorted. */
} inventory;

void inventory_add(inventory *list, const char *pattern); /* Unless it is there. */

/* Collective. Only rank 0 gets them. Release `list` with inventory_free, after a failure too. */
status inventory_add_stations(inventory *list, const model *m, error *err);

/* That of the last run in a folder. It is empty if none has been there, and has the patterns of `unlisted` if that run
 * left no list. Release it likewise. */
status inventory_read(const char *directory, const inventory *unlisted, inventory *out, error *err);

/* For readers of results: the same without stations, and so with nothing to release. A folder with no run in it counts
 * as unlisted. */
status inventory_read_patterns(const char *directory, const inventory *unlisted, inventory *out, error *err);

status inventory_write(const inventory *list, const char *directory, error *err);

/* Adds the patterns of `other`. */
void inventory_merge(inventory *list, const inventory *other);

/* With a file of each kind for every station, and one snapshot of each series. */
int64_t inventory_file_count(const inventory *list);

bool inventory_has(const inventory *list, const char *path);
bool inventory_has_pattern(const inventory *list, const char *pattern);
bool inventory_has_folder(const inventory *list, const char *name);

void inventory_free(inventory *list);
