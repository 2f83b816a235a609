/* What was run. */
#include "report/data.h"

#include "folder/csv.h"
#include "folder/folder.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CONFIG_MIB = 256, MAX_SOURCES = 2000, MAX_CONFIG_BYTES = 1 << 20 };

/* The summary gets the report's time after the report is made. A page is to be the same before and after that. */
static void leave_out_own_time(cJSON *about) {
  cJSON_DeleteItemFromObjectCaseSensitive(cJSON_GetObjectItemCaseSensitive(about, "seconds"), "report");
}

static status add_json(page_data *d, const char *key, const char *path, error *err) {
  cJSON *item = NULL;
  TRY(json_load(path, &item, err));
  const double version = json_find_number(item, "format_version");
  if (version <= OUTPUT_FORMAT_VERSION) {
    data_add(d, d->json.root, key, item);
    return OK;
  }
  cJSON_Delete(item);
  if (isnan(version))
    return fail_at(err, BAD_INPUT, path, 0, "is damaged, or is not from seissolc; restore the file, or remove it");
  return fail_at(err, BAD_INPUT, path, 0, "has format version %g, and this seissolc knows %d; use a newer one", version,
                 OUTPUT_FORMAT_VERSION);
}

static status add_about(page_data *d, const char *path, error *err) {
  TRY(add_json(d, "about", path, err));
  leave_out_own_time(cJSON_GetObjectItemCaseSensitive(d->json.root, "about"));
  return OK;
}

static status add_overview(page_data *d, const char *path, error *err) { return add_json(d, "overview", path, err); }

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

static status add_if_there(page_data *d, const char *name, status (*add)(page_data *, const char *, error *),
                           error *err) {
  char *path = data_find(d, name);
  const status st = path != NULL ? add(d, path, err) : OK;
  free(path);
  return st;
}

status data_add_run(page_data *d, error *err) {
  TRY(add_if_there(d, OUTPUT_SUMMARY, add_about, err));
  const bool finished = cJSON_HasObjectItem(d->json.root, "about");
  data_add(d, d->json.root, "finished", cJSON_CreateBool(finished));
  if (!finished) TRY(add_if_there(d, OUTPUT_RUN, add_about, err));
  TRY(add_if_there(d, OUTPUT_CONFIG, add_config, err));
  TRY(add_if_there(d, OUTPUT_OVERVIEW, add_overview, err));
  return add_if_there(d, OUTPUT_SOURCES, add_sources, err);
}
