#include "folder/inventory.h"

#include "base/alloc.h"
#include "folder/csv.h"
#include "folder/folder.h"
#include "folder/gather.h"
#include "folder/output_file.h"
#include "setup/cell_file.h"
#include "text/text.h"

#include <stdlib.h>
#include <unistd.h>

static bool has_pattern(const inventory *list, const char *pattern) {
  for (int i = 0; i < list->count; i++) {
    if (strcmp(list->patterns[i], pattern) == 0) return true;
  }
  return false;
}

static void add(inventory *list, const char *stem, const char *ending) {
  char pattern[INVENTORY_PATTERN_SIZE] = "";
  text_append(pattern, sizeof pattern, "%s%s", stem, ending);
  if (list->count == INVENTORY_MAX_PATTERNS || has_pattern(list, pattern)) return;
  memcpy(list->patterns[list->count++], pattern, sizeof pattern);
}

typedef struct pattern_text {
  char text[INVENTORY_PATTERN_SIZE];
} pattern_text;

#define CSV_PATTERN OUTPUT_RECEIVERS "/*.csv"

static pattern_text sac_pattern(int column) {
  pattern_text pattern = {""};
  text_append(pattern.text, sizeof pattern.text, OUTPUT_RECEIVERS "/*.%s.sac", column_names[column]);
  return pattern;
}

static void add_seismograms(inventory *list, const recording *what) {
  add(list, OUTPUT_RECEIVERS, "/");
  if (what->has_format[FORMAT_CSV]) add(list, CSV_PATTERN, "");
  if (what->has_format[FORMAT_HDF5]) add(list, OUTPUT_RECEIVERS_H5, "");
  for (int c = 0; c < what->width && what->has_format[FORMAT_SAC]; c++)
    add(list, sac_pattern(what->columns[c]).text, "");
}

static void add_series(inventory *list, const char *name) {
  add(list, name, ".xdmf");
  add(list, name, "/");
  add(list, name, "/mesh.h5");
  add(list, name, "/*.h5");
}

/* The checkpoint is first, so that a kill while they move leaves none without the results that go with it. This list's
 * own folder is last. */
static void add_outputs(inventory *list, const run_outputs *what) {
  const struct {
    const char *pattern;
    bool is_written;
  } files[] = {{OUTPUT_CHECKPOINT, !what->is_adjoint},
               {OUTPUT_SUMMARY, true},
               {OUTPUT_REPORT, true},
               {OUTPUT_ENERGY, !what->is_adjoint},
               {OUTPUT_MAPS, what->has_maps},
               {OUTPUT_MAPS_XDMF, what->has_maps},
               {OUTPUT_GRADIENT, what->is_adjoint},
               {OUTPUT_GRADIENT_XDMF, what->is_adjoint},
               {OUTPUT_MISFITS, what->is_adjoint},
               {OUTPUT_RECEIVERS "/*.wav", what->has_sound},
               {CELL_FILE_OF_RUN, what->has_model},
               {OUTPUT_CONFIG, true},
               {OUTPUT_RUN, true},
               {OUTPUT_STATIONS, true},
               {OUTPUT_SKIPPED, true},
               {OUTPUT_SOURCES, true},
               {OUTPUT_FILES, true}};
  for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
    if (files[i].is_written) add(list, files[i].pattern, "");
  }
  add_seismograms(list, what->recording);
  if (what->has_volume) add_series(list, OUTPUT_VOLUME);
  if (what->has_surface) add_series(list, OUTPUT_SURFACE);
  add(list, OUTPUT_AS_RUN, "/");
}

static status add_station(inventory *list, const char *name, error *err) {
  char **names = alloc_grow(list->stations, &list->station_capacity, list->station_count + 1, sizeof *names);
  if (names == NULL) return fail_memory(err);
  list->stations = names;
  names[list->station_count] = strdup(name);
  return names[list->station_count++] != NULL ? OK : fail_memory(err);
}

static int by_name(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

static void sort_stations(inventory *list) {
  if (list->stations != NULL) qsort(list->stations, (size_t)list->station_count, sizeof *list->stations, by_name);
}

status inventory_of_run(const model *m, const run_outputs *what, inventory *out, error *err) {
  add_outputs(out, what);
  comm_received all = {0};
  status st = gather_stations(m, &all, err);
  const station_row *rows = all.items;
  for (int64_t i = 0; i < all.count && st == OK; i++) st = add_station(out, rows[i].name, err);
  comm_received_free(&all);
  if (st == OK) sort_stations(out);
  return comm_agree(m->problem.ranks, st, err);
}

static bool exists(const char *directory, const char *name) { return access(path_in(directory, name).text, F_OK) == 0; }

/* A run that left no list may have written anything that a run can. */
static void add_unlisted(inventory *list) {
  recording all = {.has_format = {true, true, true}, .width = COLUMNS};
  for (int c = 0; c < COLUMNS; c++) all.columns[c] = c;
  run_outputs what = {.recording = &all, .has_sound = true, .has_model = true, .has_maps = true};
  what.has_volume = what.has_surface = true;
  add_outputs(list, &what);
  what.is_adjoint = true;
  add_outputs(list, &what);
}

status inventory_read_patterns(const char *directory, inventory *out, error *err) {
  if (!exists(directory, OUTPUT_FILES)) {
    add_unlisted(out);
    return OK;
  }
  const file_path path = path_in(directory, OUTPUT_FILES);
  csv_reader table;
  const status st = csv_open(path.text, &table, err);
  while (st == OK && csv_next(&table)) {
    const char *pattern = csv_text(&table, "file");
    if (pattern[0] != '\0' && pattern[0] != '.' && pattern[0] != '/') add(out, pattern, "");
  }
  csv_close(&table);
  return st;
}

static status read_stations(const char *directory, inventory *out, error *err) {
  const file_path path = path_in(directory, OUTPUT_STATIONS);
  csv_reader table;
  status st = csv_open(path.text, &table, err);
  while (st == OK && csv_next(&table)) st = add_station(out, csv_name(&table, "name"), err);
  csv_close(&table);
  if (st == OK) sort_stations(out);
  return st;
}

status inventory_read(const char *directory, inventory *out, error *err) {
  if (!exists(directory, OUTPUT_FILES) && !exists(directory, OUTPUT_RUN)) return OK;
  const status st = inventory_read_patterns(directory, out, err);
  return st == OK && exists(directory, OUTPUT_STATIONS) ? read_stations(directory, out, err) : st;
}

static void print_patterns(FILE *file, const void *context) {
  const inventory *list = context;
  fputs("file\n", file);
  for (int i = 0; i < list->count; i++) fprintf(file, "%s\n", list->patterns[i]);
}

status inventory_write(const inventory *list, const char *directory, error *err) {
  const status st = output_make_folder(path_in(directory, OUTPUT_AS_RUN).text, err);
  return st == OK ? output_replace(NULL, directory, OUTPUT_FILES, print_patterns, list, err) : st;
}

void inventory_merge(inventory *list, const inventory *other) {
  for (int i = 0; i < other->count; i++) add(list, other->patterns[i], "");
}

static bool has_station(const inventory *list, const char *name) {
  return list->stations != NULL &&
         bsearch(&name, list->stations, (size_t)list->station_count, sizeof *list->stations, by_name) != NULL;
}

static bool matches(const inventory *list, const char *pattern, const char *path) {
  const char *star = strchr(pattern, '*');
  if (star == NULL) return strcmp(pattern, path) == 0;
  const size_t before = (size_t)(star - pattern), after = strlen(star + 1), length = strlen(path);
  if (length <= before + after || strncmp(path, pattern, before) != 0) return false;
  if (strcmp(path + length - after, star + 1) != 0) return false;
  char stem[NAME_MAX + 1] = "";
  text_append(stem, sizeof stem, "%.*s", (int)(length - before - after), path + before);
  if (strncmp(pattern, OUTPUT_RECEIVERS "/", before) == 0) return has_station(list, stem);
  return strlen(stem) == OUTPUT_SNAPSHOT_DIGITS && strspn(stem, "0123456789") == OUTPUT_SNAPSHOT_DIGITS;
}

int64_t inventory_file_count(const inventory *list) {
  static const char of_station[] = OUTPUT_RECEIVERS "/*";
  int64_t files = 0;
  for (int i = 0; i < list->count; i++)
    files += strncmp(list->patterns[i], of_station, strlen(of_station)) == 0 ? list->station_count : 1;
  return files;
}

bool inventory_has(const inventory *list, const char *path) {
  for (int i = 0; i < list->count; i++) {
    if (matches(list, list->patterns[i], path)) return true;
  }
  return false;
}

bool inventory_has_csv(const inventory *list) { return has_pattern(list, CSV_PATTERN); }

bool inventory_has_sac(const inventory *list, int column) { return has_pattern(list, sac_pattern(column).text); }

bool inventory_has_folder(const inventory *list, const char *name) { return has_pattern(list, path_in(name, "").text); }

void inventory_free(inventory *list) {
  for (int64_t i = 0; i < list->station_count; i++) free(list->stations[i]);
  free(list->stations);
  *list = (inventory){0};
}
