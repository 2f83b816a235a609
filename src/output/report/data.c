#include "report/data.h"

#include "folder/folder.h"
#include "text/path.h"
#include "text/text.h"

#include <stdlib.h>
#include <unistd.h>

enum { DIGITS = 10 }; /* They place a point to the millimetre, and keep the page small. */

cJSON *data_add(page_data *d, cJSON *parent, const char *key, cJSON *item) {
  return json_add(&d->json, parent, key, item);
}

void data_add_number(page_data *d, cJSON *parent, const char *key, double value) {
  json_add_number(&d->json, parent, key, value, DIGITS);
}

void data_add_numbers(page_data *d, cJSON *parent, const char *key, const double *values, int count) {
  cJSON *list = data_add(d, parent, key, cJSON_CreateArray());
  for (int i = 0; i < count; i++) data_add_number(d, list, NULL, values[i]);
}

void data_add_text(page_data *d, cJSON *parent, const char *key, const char *text) {
  json_add_text(&d->json, parent, key, text);
}

void data_add_bytes(page_data *d, cJSON *parent, const char *key, const uint8_t *bytes, size_t count) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  char *text = calloc(4 * (count / 3 + 1) + 1, 1);
  char *next = text;
  for (size_t i = 0; i < count && text != NULL; i += 3) {
    uint32_t group = 0;
    for (size_t k = 0; k < 3; k++) group = group << 8 | (i + k < count ? bytes[i + k] : 0U);
    for (size_t k = 0; k < 4; k++) *next++ = (char)(i + k <= count ? digits[group >> (18 - 6 * k) & 63] : '=');
  }
  data_add_text(d, parent, key, text);
  free(text);
}

char *data_find(page_data *d, const char *name) {
  if (!inventory_has(&d->own, name) && !inventory_has_folder(&d->own, name)) return NULL;
  char *path = path_join(d->directory, name);
  d->json.out_of_memory |= path == NULL;
  if (path != NULL && access(path, F_OK) == 0) return path;
  free(path);
  return NULL;
}

char *data_find_snapshot(page_data *d, const char *series, int number) {
  char name[INVENTORY_PATTERN_SIZE] = "";
  text_append(name, sizeof name, "%s/%0*d.h5", series, OUTPUT_SNAPSHOT_DIGITS, number);
  return data_find(d, name);
}

int data_count_snapshots(page_data *d, const char *series) {
  int count = 0;
  for (char *path; (path = data_find_snapshot(d, series, count)) != NULL; count++) free(path);
  return count;
}

bool data_keeps(int64_t i, int64_t count, int64_t most) {
  return count <= most || i == 0 || i * (most - 1) / (count - 1) != (i - 1) * (most - 1) / (count - 1);
}
