/* The seismograms. The more receivers there are, the fewer values each keeps. */
#include "report/data.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/csv.h"
#include "folder/folder.h"
#include "report/curves.h"
#include "report/displacements.h"
#include "report/responses.h"
#include "seismograms/traces.h"
#include "text/path.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Three components of motion, and the pressure. */
enum { CHANNELS = 4 };

/* ALL_VALUES is shared among all channels on the page. The last three are for one. */
enum { ALL_VALUES = 3200000, MAX_VALUES = 4000, MAX_FREQUENCIES = 400, FEWEST_FOR_SPECTRUM = 8 };

typedef struct gatherer {
  page_data *data;
  traces *traces;
  cJSON *part, *list;
  int64_t total, unread;
  int64_t shown;        /* The receivers so far, whether read or not. */
  csv_reader *measures; /* NULL, or intensities.csv, whose rows are those of the receivers in a solid. */
  displacements displacements;
  int values, frequencies; /* The most for a channel. */
} gatherer;

typedef struct surroundings {
  bool is_fluid;
  double density; /* It is known if it is above 0. */
} surroundings;

/* As 16-bit fractions of the peak, the low byte first. */
static void add_samples(const gatherer *g, cJSON *channel, const double *record, int64_t samples) {
  double kept[MAX_VALUES];
  uint8_t bytes[2 * MAX_VALUES];
  const int64_t count = curve_thin(record, samples, g->values, kept);
  const double peak = largest_size(kept, count);
  for (int64_t i = 0; i < count; i++) {
    const uint16_t level = (uint16_t)(peak > 0 ? lround(kept[i] / peak * INT16_MAX) : 0);
    bytes[2 * i] = (uint8_t)level;
    bytes[2 * i + 1] = (uint8_t)(level >> 8);
  }
  data_add_number(g->data, channel, "peak", peak);
  data_add_bytes(g->data, channel, "samples", bytes, 2 * (size_t)count);
}

/* As half decibels below the top. */
static status add_spectrum(const gatherer *g, cJSON *channel, const double *record, const trace *t,
                           const double band[2], error *err) {
  double amplitudes[MAX_FREQUENCIES];
  uint8_t steps[MAX_FREQUENCIES];
  const status st = curve_spectrum(record, t->samples, t->interval, band, g->frequencies, amplitudes, err);
  if (st != OK) return st;
  const double top = largest_size(amplitudes, g->frequencies);
  for (int k = 0; k < g->frequencies; k++) steps[k] = (uint8_t)fmin(round(40 * log10(top / amplitudes[k])), UINT8_MAX);
  data_add_number(g->data, channel, "top", top);
  data_add_bytes(g->data, channel, "spectrum", steps, (size_t)g->frequencies);
  return OK;
}

/* The first kind of motion that was recorded, and the pressure. Returns the motion's name. */
static const char *choose_channels(const trace *t, const double *channels[CHANNELS]) {
  quantity motion = QUANTITY_VELOCITY;
  while (motion < QUANTITY_ROTATION && trace_of(t, motion, 0) == NULL) motion++;
  for (int d = 0; d < 3; d++) channels[d] = trace_of(t, motion, d);
  channels[3] = trace_of(t, QUANTITY_PRESSURE, 0);
  return quantity_table[motion].name;
}

/* A run that blew up leaves rows that are not numbers. */
static void cut_at_blow_up(trace *t, const double *const channels[CHANNELS]) {
  for (int c = 0; c < CHANNELS; c++) {
    for (int64_t i = 0; i < t->samples && channels[c] != NULL; i++) {
      if (!(fabs(channels[c][i]) < BLOWN_UP)) t->samples = i;
    }
  }
}

static double peak_motion(const double *const channels[CHANNELS], int64_t samples) {
  double most = 0;
  for (int64_t i = 0; i < samples && channels[0] && channels[1] && channels[2]; i++) {
    const double x = channels[0][i];
    const double y = channels[1][i];
    const double z = channels[2][i];
    most = fmax(most, x * x + y * y + z * z);
  }
  return sqrt(most);
}

static status add_records(const gatherer *g, cJSON *receiver, trace *t, error *err) {
  page_data *d = g->data;
  const double *channels[CHANNELS];
  const char *motion = choose_channels(t, channels);
  if (!cJSON_HasObjectItem(g->part, "motion")) data_add_text(d, g->part, "motion", motion);
  cut_at_blow_up(t, channels);
  const bool has_spectrum = t->samples >= FEWEST_FOR_SPECTRUM && t->interval > 0;
  const double end = t->samples > 1 ? (double)(t->samples - 1) * t->interval : 0;
  const double band[2] = {1 / end, 0.5 / t->interval};
  data_add_number(d, receiver, "end", end);
  data_add_number(d, receiver, "peak", peak_motion(channels, t->samples));
  if (t->samples > g->values) data_add(d, receiver, "thinned", cJSON_CreateTrue());
  if (has_spectrum) data_add_numbers(d, receiver, "band", band, 2);
  cJSON *list = data_add(d, receiver, "channels", cJSON_CreateArray());
  status st = OK;
  for (int c = 0; c < CHANNELS && st == OK; c++) {
    cJSON *channel = data_add(d, list, NULL, channels[c] != NULL ? cJSON_CreateObject() : cJSON_CreateNull());
    if (channels[c] != NULL) add_samples(g, channel, channels[c], t->samples);
    if (channels[c] != NULL && has_spectrum) st = add_spectrum(g, channel, channels[c], t, band, err);
  }
  return st;
}

/* The page names a file from the folder on, as that may move. */
static const char *from_folder(const gatherer *g, const char *message) {
  const file_path folder = path_in(g->data->directory, "");
  const size_t length = strlen(folder.text);
  return strncmp(message, folder.text, length) == 0 ? message + length : message;
}

/* Numbers beyond a reader's columns are left out. */
static void add_measures(const gatherer *g, cJSON *receiver) {
  enum { DIGITS = 4 };
  const csv_reader *table = g->measures;
  cJSON *measures = data_add(g->data, receiver, "measures", cJSON_CreateObject());
  for (int c = 1; c < CSV_MAX_COLUMNS && table->names[c] != NULL; c++) {
    if (strncmp(table->names[c], "resolved", strlen("resolved")) == 0) break;
    json_add_number(&g->data->json, measures, table->names[c], csv_number(table, table->names[c]), DIGITS);
  }
}

/* From the displacement that the run kept for this, if the receiver is among those. */
static status add_kept_response(const gatherer *g, cJSON *receiver, int64_t row, const trace *t, error *err) {
  const displacements *kept = &g->displacements;
  int k = 0;
  while (k < kept->count && kept->rows[k] != row) k++;
  if (k == kept->count || !data_keeps(k, kept->count, responses_affordable(g->data, t))) return OK;
  trace moved = kept->traces[k];
  moved.interval = t->interval;
  return responses_add(g->data, receiver, &moved, err);
}

static status add_shaking(const gatherer *g, cJSON *receiver, int64_t row, const char *name, const trace *t,
                          error *err) {
  if (g->measures != NULL && strcmp(csv_name(g->measures, "name"), name) == 0) add_measures(g, receiver);
  if (g->displacements.count > 0) return add_kept_response(g, receiver, row, t, err);
  bool has_motion = false;
  for (quantity q = QUANTITY_VELOCITY; q <= QUANTITY_ACCELERATION; q++)
    has_motion |= trace_of(t, q, 0) != NULL && trace_of(t, q, 1) != NULL;
  const int64_t affordable = responses_affordable(g->data, t);
  const bool is_chosen = data_keeps(g->shown, min_int64(g->total, MAX_SHOWN_RECEIVERS), affordable);
  return has_motion && is_chosen ? responses_add(g->data, receiver, t, err) : OK;
}

/* Records that are missing or damaged do not keep the others from being shown: the page says why the first is out. */
static status add_receiver(gatherer *g, int64_t row, const char *name, const double *position, surroundings around,
                           error *err) {
  trace t = {0};
  status st = traces_read(g->traces, row, name, &t, err);
  if (st == OK) {
    cJSON *receiver = data_add(g->data, g->list, NULL, cJSON_CreateObject());
    data_add_text(g->data, receiver, "name", name);
    if (position != NULL) data_add_numbers(g->data, receiver, "position", position, 3);
    if (around.is_fluid) data_add(g->data, receiver, "fluid", cJSON_CreateTrue());
    if (around.is_fluid && around.density > 0) data_add_number(g->data, receiver, "density", around.density);
    st = add_records(g, receiver, &t, err);
    if (st == OK && !around.is_fluid) st = add_shaking(g, receiver, row, name, &t, err);
  } else if (st == BAD_INPUT) {
    if (g->unread++ == 0) data_add_text(g->data, g->part, "why_unread", from_folder(g, err->message));
    st = OK;
  }
  trace_free(&t);
  g->shown++;
  return st;
}

static void share_room(gatherer *g, int64_t total) {
  const double values = (double)ALL_VALUES / CHANNELS / (double)clamp_int64(total, 1, MAX_SHOWN_RECEIVERS);
  g->total = total;
  g->values = (int)fmin(values, MAX_VALUES);
  g->frequencies = (int)fmin(values / 3, MAX_FREQUENCIES);
}

double data_traces_bytes(const recording *what, int64_t receivers, int64_t samples) {
  static const double base64 = 4.0 / 3;
  static const double labels = 100;
  const bool *has = what->has_quantity;
  const bool has_pressure = has[QUANTITY_STRESS] || has[QUANTITY_PRESSURE];
  bool has_motion = false;
  for (quantity q = QUANTITY_VELOCITY; q <= QUANTITY_ROTATION; q++) has_motion |= has[q];
  gatherer g = {0};
  share_room(&g, receivers);
  const double channel = base64 * (2 * (double)min_int64(samples, g.values) + g.frequencies) + labels;
  return (double)min_int64(receivers, MAX_SHOWN_RECEIVERS) * (3 * has_motion + has_pressure) * channel;
}

static status add_listed(gatherer *g, const char *path, error *err) {
  csv_reader table;
  status st = csv_open(path, &table, err);
  share_room(g, table.rows);
  if (st == OK) st = displacements_read(g->data, table.rows, &g->displacements, err);
  while (st == OK && csv_next(&table)) {
    const surroundings around = {strcmp(csv_text(&table, "medium"), "fluid") == 0, csv_number(&table, "density")};
    if (!around.is_fluid && g->measures != NULL && !csv_next(g->measures)) g->measures = NULL;
    if (!data_keeps(table.row, table.rows, MAX_SHOWN_RECEIVERS)) continue;
    double position[3];
    st = csv_position(&table, position, err);
    if (st == OK) st = add_receiver(g, table.row, csv_name(&table, "name"), position, around, err);
  }
  csv_close(&table);
  return st;
}

static status add_listed_with_measures(gatherer *g, const char *list, error *err) {
  char *path = data_find(g->data, OUTPUT_INTENSITIES);
  csv_reader table = {0};
  status st = path != NULL ? csv_open(path, &table, err) : OK;
  g->measures = path != NULL ? &table : NULL;
  if (st == OK) st = add_listed(g, list, err);
  g->measures = NULL;
  csv_close(&table);
  free(path);
  return st;
}

static int is_csv(const struct dirent *entry) {
  const char *ending = strrchr(entry->d_name, '.');
  return entry->d_name[0] != '.' && ending != NULL && strcmp(ending, ".csv") == 0;
}

/* For a folder without a list of stations. */
static status add_found(gatherer *g, const char *path, error *err) {
  struct dirent **entries = NULL;
  const int count = scandir(path, &entries, is_csv, versionsort);
  status st = count >= 0 ? OK : fail_at(err, BAD_INPUT, path, 0, "cannot read this folder");
  share_room(g, count);
  for (int i = 0; i < count; i++) {
    entries[i]->d_name[strlen(entries[i]->d_name) - strlen(".csv")] = '\0';
    if (st == OK && data_keeps(i, count, MAX_SHOWN_RECEIVERS))
      st = add_receiver(g, i, entries[i]->d_name, NULL, (surroundings){0}, err);
    free(entries[i]);
  }
  free(entries);
  return st;
}

status data_add_traces(page_data *d, error *err) {
  char *list = data_find(d, OUTPUT_STATIONS);
  char *folder = data_find(d, OUTPUT_RECEIVERS);
  if (list == NULL && folder == NULL) return OK;
  gatherer g = {.data = d, .part = data_add(d, d->json.root, "traces", cJSON_CreateObject())};
  g.list = data_add(d, g.part, "receivers", cJSON_CreateArray());
  status st = traces_open(d->directory, &d->own, &g.traces, err);
  if (st == OK) st = list != NULL ? add_listed_with_measures(&g, list, err) : add_found(&g, folder, err);
  data_add_number(d, g.part, "total", (double)g.total);
  data_add_number(d, g.part, "unread", (double)g.unread);
  traces_close(g.traces);
  displacements_free(&g.displacements);
  free(list);
  free(folder);
  return st;
}
