/* What was run, and its energy. */
#include "report/data.h"

#include "base/numbers.h"
#include "folder/csv.h"
#include "folder/folder.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CONFIG_MIB = 256, MAX_SOURCES = 2000, MAX_ENERGY_ROWS = 2000, MAX_CONFIG_BYTES = 1 << 20 };

/* The summary gets the report's time after the report is made. A page is to be the same before and after that. */
static void leave_out_own_time(cJSON *about) {
  cJSON_DeleteItemFromObjectCaseSensitive(cJSON_GetObjectItemCaseSensitive(about, "seconds"), "report");
}

static status add_about(page_data *d, const char *path, error *err) {
  cJSON *about = NULL;
  TRY(json_load(path, &about, err));
  const double version = json_find_number(about, "format_version");
  if (version <= OUTPUT_FORMAT_VERSION) {
    leave_out_own_time(about);
    data_add(d, d->json.root, "about", about);
    return OK;
  }
  cJSON_Delete(about);
  if (isnan(version))
    return fail_at(err, BAD_INPUT, path, 0, "is damaged, or is not from seissolc; restore the file, or remove it");
  return fail_at(err, BAD_INPUT, path, 0, "has format version %g, and this seissolc knows %d; use a newer one", version,
                 OUTPUT_FORMAT_VERSION);
}

static status add_config(page_data *d, const char *path, error *err) {
  char *text = NULL;
  const status st = text_load(path, MAX_CONFIG_MIB, &text, err);
  if (st != OK) return st;
  const bool is_cut = strlen(text) > MAX_CONFIG_BYTES;
  if (is_cut) text[MAX_CONFIG_BYTES] = '\0';
  data_add_text(d, d->json.root, "config", text);
  data_add(d, d->json.root, "config_is_cut", cJSON_CreateBool(is_cut));
  free(text);
  return OK;
}

static status add_sources(page_data *d, const char *path, error *err) {
  csv_reader table;
  status st = csv_open(path, &table, err);
  cJSON *list = data_add(d, d->json.root, "sources", cJSON_CreateArray());
  while (st == OK && csv_next(&table)) {
    if (!data_keeps(table.row, table.rows, MAX_SOURCES)) continue;
    double position[3];
    st = csv_position(&table, position, err);
    if (st == OK) data_add_numbers(d, list, NULL, position, 3);
  }
  csv_close(&table);
  return st;
}

static status add_energy(page_data *d, const char *path, error *err) {
  static const char *const names[] = {"t",     "solid_kinetic", "solid_strain", "fluid_kinetic", "fluid_strain",
                                      "total", "moment"};
  enum { NAMES = COUNT_OF(names) };
  csv_reader table;
  const status st = csv_open(path, &table, err);
  cJSON *energy = data_add(d, d->json.root, "energy", cJSON_CreateObject()), *columns[NAMES];
  for (int c = 0; c < NAMES; c++) columns[c] = data_add(d, energy, names[c], cJSON_CreateArray());
  while (st == OK && csv_next(&table) && !isnan(csv_number(&table, "t") + csv_number(&table, "total"))) {
    for (int c = 0; c < NAMES && data_keeps(table.row, table.rows, MAX_ENERGY_ROWS); c++)
      data_add_number(d, columns[c], NULL, csv_number(&table, names[c]));
  }
  csv_close(&table);
  return st;
}

static status add_if_there(page_data *d, const char *name, status (*add)(page_data *, const char *, error *),
                           error *err) {
  char *path = data_find(d, name);
  const status st = path != NULL ? add(d, path, err) : OK;
  free(path);
  return st;
}

status data_add_run(page_data *d, error *err) {
  status st = add_if_there(d, OUTPUT_SUMMARY, add_about, err);
  const bool finished = cJSON_HasObjectItem(d->json.root, "about");
  data_add(d, d->json.root, "finished", cJSON_CreateBool(finished));
  if (st == OK && !finished) st = add_if_there(d, OUTPUT_RUN, add_about, err);
  if (st == OK) st = add_if_there(d, OUTPUT_CONFIG, add_config, err);
  if (st == OK) st = add_if_there(d, OUTPUT_SOURCES, add_sources, err);
  return st == OK ? add_if_there(d, OUTPUT_ENERGY, add_energy, err) : st;
}
