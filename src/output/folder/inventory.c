#include "folder/inventory.h"

#include "base/alloc.h"
#include "folder/csv.h"
#include "folder/folder.h"
#include "folder/gather.h"
#include "folder/output_file.h"
#include "text/text.h"

#include <stdlib.h>
#include <unistd.h>

bool inventory_has_pattern(const inventory *list, const char *pattern) {
  for (int i = 0; i < list->count; i++) {
    if (strcmp(list->patterns[i], pattern) == 0) return true;
  }
  return false;
}

void inventory_add(inventory *list, const char *pattern) {
  char kept[INVENTORY_PATTERN_SIZE] = "";
  text_append(kept, sizeof kept, "%s", pattern);
  if (list->count == INVENTORY_MAX_PATTERNS || inventory_has_pattern(list, kept)) return;
  memcpy(list->patterns[list->count++], kept, sizeof kept);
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

status inventory_add_stations(inventory *list, const model *m, error *err) {
  comm_received all = {0};
  status st = gather_stations(m, &all, err);
  const station_row *rows = all.items;
  for (int64_t i = 0; i < all.count && st == OK; i++) st = add_station(list, rows[i].name, err);
  comm_received_free(&all);
  const stations *on_faults = &m->faults.names;
  for (int64_t i = 0; i < on_faults->count && st == OK; i++) st = add_station(list, on_faults->items[i].name, err);
  if (st == OK) sort_stations(list);
  return comm_agree(m->problem.ranks, st, err);
}

static bool exists(const char *directory, const char *name) { return access(path_in(directory, name).text, F_OK) == 0; }

status inventory_read_patterns(const char *directory, const inventory *unlisted, inventory *out, error *err) {
  if (!exists(directory, OUTPUT_FILES)) {
    inventory_merge(out, unlisted);
    return OK;
  }
  const file_path path = path_in(directory, OUTPUT_FILES);
  csv_reader table;
  const status st = csv_open(path.text, &table, err);
  while (st == OK && csv_next(&table)) {
    const char *pattern = csv_text(&table, "file");
    if (pattern[0] != '\0' && pattern[0] != '.' && pattern[0] != '/') inventory_add(out, pattern);
  }
  csv_close(&table);
  return st;
}

static status read_stations(const char *directory, const char *name, inventory *out, error *err) {
  if (!exists(directory, name)) return OK;
  const file_path path = path_in(directory, name);
  csv_reader table;
  status st = csv_open(path.text, &table, err);
  while (st == OK && csv_next(&table)) st = add_station(out, csv_name(&table, "name"), err);
  csv_close(&table);
  if (st == OK) sort_stations(out);
  return st;
}

status inventory_read(const char *directory, const inventory *unlisted, inventory *out, error *err) {
  if (!exists(directory, OUTPUT_FILES) && !exists(directory, OUTPUT_RUN)) return OK;
  TRY(inventory_read_patterns(directory, unlisted, out, err));
  TRY(read_stations(directory, OUTPUT_STATIONS, out, err));
  return read_stations(directory, OUTPUT_FAULT_STATIONS, out, err);
}

static void print_patterns(FILE *file, const void *context) {
  const inventory *list = context;
  fputs("file\n", file);
  for (int i = 0; i < list->count; i++) fprintf(file, "%s\n", list->patterns[i]);
}

status inventory_write(const inventory *list, const char *directory, error *err) {
  TRY(output_make_folder(path_in(directory, OUTPUT_AS_RUN).text, err));
  return output_replace(NULL, directory, OUTPUT_FILES, print_patterns, list, err);
}

void inventory_merge(inventory *list, const inventory *other) {
  for (int i = 0; i < other->count; i++) inventory_add(list, other->patterns[i]);
}

static bool has_station(const inventory *list, const char *name) {
  return list->stations != NULL &&
         bsearch(&name, list->stations, (size_t)list->station_count, sizeof *list->stations, by_name) != NULL;
}

static bool is_of_station(const char *pattern) {
  static const char of_receiver[] = OUTPUT_RECEIVERS "/*", of_fault[] = OUTPUT_FAULT_RECEIVERS "/*";
  return strncmp(pattern, of_receiver, strlen(of_receiver)) == 0 || strncmp(pattern, of_fault, strlen(of_fault)) == 0;
}

static bool matches(const inventory *list, const char *pattern, const char *path) {
  const char *star = strchr(pattern, '*');
  if (star == NULL) return strcmp(pattern, path) == 0;
  const size_t before = (size_t)(star - pattern);
  if (strcmp(star, INVENTORY_ANYTHING) == 0) return strncmp(path, pattern, before) == 0;
  const size_t after = strlen(star + 1);
  const size_t length = strlen(path);
  if (length <= before + after || strncmp(path, pattern, before) != 0) return false;
  if (strcmp(path + length - after, star + 1) != 0) return false;
  char stem[NAME_MAX + 1] = "";
  text_append(stem, sizeof stem, "%.*s", (int)(length - before - after), path + before);
  if (is_of_station(pattern)) return has_station(list, stem);
  return strlen(stem) == OUTPUT_SNAPSHOT_DIGITS && strspn(stem, "0123456789") == OUTPUT_SNAPSHOT_DIGITS;
}

int64_t inventory_file_count(const inventory *list) {
  int64_t files = 0;
  for (int i = 0; i < list->count; i++) files += is_of_station(list->patterns[i]) ? list->station_count : 1;
  return files;
}

bool inventory_has(const inventory *list, const char *path) {
  for (int i = 0; i < list->count; i++) {
    if (matches(list, list->patterns[i], path)) return true;
  }
  return false;
}

bool inventory_has_folder(const inventory *list, const char *name) {
  return inventory_has_pattern(list, path_in(name, "").text);
}

void inventory_free(inventory *list) {
  for (int64_t i = 0; i < list->station_count; i++) free(list->stations[i]);
  free(list->stations);
  *list = (inventory){0};
}
