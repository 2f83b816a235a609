/* The data that the page draws, built as JSON. Each part reads its files, and brings them down to a bounded size. */
#pragma once

#include "folder/inventory.h"
#include "seismograms/recording.h"
#include "json/json.h"

#include <stdbool.h>

typedef struct page_data {
  const char *directory;
  inventory own;
  json json;
} page_data;

/* These are json_add and its kin, for the page. */
cJSON *data_add(page_data *d, cJSON *parent, const char *key, cJSON *item);

void data_add_number(page_data *d, cJSON *parent, const char *key, double value); /* One that is not finite is null. */
void data_add_numbers(page_data *d, cJSON *parent, const char *key, const double *values, int count);
void data_add_text(page_data *d, cJSON *parent, const char *key, const char *text);
void data_add_bytes(page_data *d, cJSON *parent, const char *key, const uint8_t *bytes, size_t count); /* In base 64. */

/* The path of a file in the folder, released with free(), or NULL if the run has left no such file. */
char *data_find(page_data *d, const char *name);

/* The same for a snapshot of a series, and the number of those that follow each other from the first on. */
char *data_find_snapshot(page_data *d, const char *series, int number);
int data_count_snapshots(page_data *d, const char *series);

/* Whether item i of `count` is among `most` that are spread evenly from the first to the last. */
bool data_keeps(int64_t i, int64_t count, int64_t most);

enum { MAX_SHOWN_RECEIVERS = 4000 };

/* A record ends before a value of this size. */
static const double BLOWN_UP = 1e100;

/* The parts. Each adds nothing if its files are absent. */
status data_add_run(page_data *d, error *err);    /* about, finished, config, sources, overview */
status data_add_traces(page_data *d, error *err); /* traces */
/* `measures` names further datasets, and ends with NULL. */
enum { MAX_MAP_MEASURES = 20 };
status data_add_maps(page_data *d, const char *name, const char *const *measures, error *err); /* maps */

status data_add_movie(page_data *d, const char *series, error *err); /* movie */

/* From the last snapshot in the folder of that name. */
status data_add_faults(page_data *d, const char *series, error *err); /* faults */
status data_add_sea(page_data *d, const char *series, error *err);    /* sea */

/* Under `key`: an array for each column of a time_series. */
status data_add_time_series(page_data *d, const char *key, const char *name, const char *const *columns, error *err);

/* About what `movie` and `traces` take on the page. */
double data_movie_bytes(int64_t triangle_count, int64_t snapshots);
double data_traces_bytes(const recording *what, int64_t receivers, int64_t samples);
