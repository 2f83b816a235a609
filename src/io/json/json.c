#include "json/json.h"

#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MIB = 64, NUMBER_ROOM = 32 };

json json_create(void) {
  cJSON *root = cJSON_CreateObject();
  return (json){.root = root, .out_of_memory = root == NULL};
}

void json_free(json *document) {
  cJSON_Delete(document->root);
  *document = (json){0};
}

cJSON *json_add(json *document, cJSON *parent, const char *key, cJSON *item) {
  const bool added = key != NULL ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item);
  if (added) return item;
  cJSON_Delete(item);
  document->out_of_memory = true;
  return NULL;
}

cJSON *json_add_object(json *document, cJSON *parent, const char *key) {
  return json_add(document, parent, key, cJSON_CreateObject());
}

cJSON *json_add_array(json *document, cJSON *parent, const char *key) {
  return json_add(document, parent, key, cJSON_CreateArray());
}

void json_add_text(json *document, cJSON *parent, const char *key, const char *text) {
  json_add(document, parent, key, cJSON_CreateString(text));
}

/* Numbers go in as text, since cJSON's own printing may lose the last bit, and gives a large count an exponent. */
void json_add_integer(json *document, cJSON *parent, const char *key, int64_t value) {
  char text[NUMBER_ROOM];
  snprintf(text, sizeof text, "%" PRId64, value);
  json_add(document, parent, key, cJSON_CreateRaw(text));
}

void json_add_number(json *document, cJSON *parent, const char *key, double value, int digits) {
  char text[NUMBER_ROOM];
  snprintf(text, sizeof text, "%.*g", digits, value);
  json_add(document, parent, key, isfinite(value) ? cJSON_CreateRaw(text) : cJSON_CreateNull());
}

/* cJSON puts a tab after each key, where people and their scripts look for a blank. A string has no bare tab. */
static void put_blanks_after_keys(char *text) {
  for (char *at = strstr(text, ":\t"); at != NULL; at = strstr(at, ":\t")) at[1] = ' ';
}

status json_text(const json *document, json_layout layout, char **out, error *err) {
  if (document->out_of_memory) return fail_memory(err);
  char *text = layout == JSON_INDENTED ? cJSON_Print(document->root) : cJSON_PrintUnformatted(document->root);
  if (text == NULL) return fail_memory(err);
  put_blanks_after_keys(text);
  const status st = text_copy_as_utf8(text, out, err);
  cJSON_free(text);
  return st;
}

status json_load(const char *path, cJSON **out, error *err) {
  char *text = NULL;
  *out = NULL;
  TRY(text_load(path, MAX_MIB, &text, err));
  *out = cJSON_Parse(text);
  free(text);
  return OK;
}

double json_find_number(const cJSON *object, const char *key) {
  return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}
