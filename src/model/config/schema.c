#include "config/manuals.h"

#include "config/phrases.h"

#include <cjson/cJSON.h>
#include <math.h>

/* To an object under `name`, or to an array if that is NULL. cJSON takes NULL for either without harm, so running out
 * of memory is only noted here, and reported at the end. */
static cJSON *add(cJSON *parent, const char *name, cJSON *item, bool *complete) {
  if (name != NULL ? cJSON_AddItemToObject(parent, name, item) : cJSON_AddItemToArray(parent, item)) return item;
  cJSON_Delete(item);
  *complete = false;
  return NULL;
}

static cJSON *types(const char *first, const char *second) {
  return second == NULL ? cJSON_CreateString(first) : cJSON_CreateStringArray((const char *[]){first, second}, 2);
}

/* As YAML reads a word: a number, true or false, or else text. */
static cJSON *value_of(const char *word) {
  cJSON *value = cJSON_Parse(word);
  return value != NULL ? value : cJSON_CreateString(word);
}

static void add_range(cJSON *s, const config_key *key, bool *complete) {
  const key_range *r = key->range;
  if (key->automatic) {
    cJSON *either = add(s, "anyOf", cJSON_CreateArray(), complete);
    add(add(either, NULL, cJSON_CreateObject(), complete), "const", cJSON_CreateString("auto"), complete);
    s = add(either, NULL, cJSON_CreateObject(), complete);
  }
  add(s, "type", cJSON_CreateString(key->type == KEY_INTEGER ? "integer" : "number"), complete);
  if (isfinite(r->least)) add(s, r->above ? "exclusiveMinimum" : "minimum", cJSON_CreateNumber(r->least), complete);
  if (isfinite(r->most)) add(s, "maximum", cJSON_CreateNumber(r->most), complete);
}

static cJSON *schema_of(const config_key *key, bool *complete);

static void add_members(cJSON *s, const config_key *map, bool *complete) {
  cJSON *properties = add(s, "properties", cJSON_CreateObject(), complete), *required = NULL;
  for (const config_key *k = map->members; k->name != NULL; k++) {
    add(properties, k->name, schema_of(k, complete), complete);
    if (k->required && required == NULL) required = add(s, "required", cJSON_CreateArray(), complete);
    if (k->required) add(required, NULL, cJSON_CreateString(k->name), complete);
  }
  add(s, "additionalProperties", cJSON_CreateFalse(), complete);
}

static void add_collection(cJSON *s, const config_key *key, bool *complete) {
  const bool is_list = key->type == KEY_LIST, may_be_blank = key->fallback != NULL && key->length == 0;
  add(s, "type", types(is_list ? "array" : "object", may_be_blank ? "null" : NULL), complete);
  if (key->members != NULL) {
    add_members(s, key, complete);
    return;
  }
  add(s, is_list ? "items" : "additionalProperties", schema_of(key->item, complete), complete);
  const int least = key->length > 0 ? key->length : key->required;
  if (least > 0) add(s, is_list ? "minItems" : "minProperties", cJSON_CreateNumber(least), complete);
  if (key->length > 0) add(s, "maxItems", cJSON_CreateNumber(key->length), complete);
}

/* Any word is text to the reader. */
enum { NUMBER_TYPE = 2 };
static void add_text(cJSON *s, bool *complete) {
  const char *const names[] = {"string", "boolean", [NUMBER_TYPE] = "number"};
  add(s, "type", cJSON_CreateStringArray(names, NUMBER_TYPE + 1), complete);
  add(s, "minLength", cJSON_CreateNumber(1), complete);
}

/* A number must suit a number's shape if there is one, and is then never text. */
static void add_shapes(cJSON *s, const config_key *key, bool *complete) {
  cJSON *either = add(s, "anyOf", cJSON_CreateArray(), complete);
  bool has_number = false;
  for (const config_key *shape = key->shapes; shape->name != NULL; shape++) has_number |= shape->range != NULL;
  for (const config_key *shape = key->shapes; shape->name != NULL; shape++) {
    cJSON *own = add(either, NULL, schema_of(shape, complete), complete);
    if (shape->type == KEY_TEXT && has_number) cJSON_DeleteItemFromArray(cJSON_GetObjectItem(own, "type"), NUMBER_TYPE);
  }
  if (key->required) add(s, "minItems", cJSON_CreateNumber(1), complete);
}

static void add_key(cJSON *s, const config_key *key, bool *complete) {
  add(s, "description", cJSON_CreateString(key->about), complete);
  const bool has_word = key->fallback != NULL && strchr("[{", key->fallback[0]) == NULL;
  if (has_word) add(s, "default", value_of(key->fallback), complete);
  cJSON *words = key->type == KEY_CHOICE ? add(s, "enum", cJSON_CreateArray(), complete) : NULL;
  for (const key_choice *c = key->choices; c != NULL && c->name != NULL; c++)
    add(words, NULL, value_of(c->name), complete);
  if (key->range != NULL) add_range(s, key, complete);
  if (key->type == KEY_TEXT) add_text(s, complete);
  if (key->type == KEY_EITHER) add_shapes(s, key, complete);
  if (key->members != NULL || key->item != NULL) add_collection(s, key, complete);
}

static cJSON *schema_of(const config_key *key, bool *complete) {
  cJSON *s = cJSON_CreateObject();
  add_key(s, key, complete);
  return s;
}

status config_write_schema(FILE *stream, error *err) {
  bool complete = true;
  cJSON *s = cJSON_CreateObject();
  add(s, "$schema", cJSON_CreateString("http://json-schema.org/draft-07/schema#"), &complete);
  add(s, "title", cJSON_CreateString("seissolc config"), &complete);
  add_key(s, config_keys(), &complete);
  char *text = complete ? cJSON_Print(s) : NULL;
  cJSON_Delete(s);
  if (text == NULL) return fail_memory(err);
  fprintf(stream, "%s\n", text);
  cJSON_free(text);
  return OK;
}
