#include "config/manuals.h"

#include "config/phrases.h"
#include "json/json.h"

#include <math.h>
#include <stdlib.h>

static cJSON *types(const char *first, const char *second) {
  return second == NULL ? cJSON_CreateString(first) : cJSON_CreateStringArray((const char *[]){first, second}, 2);
}

/* As YAML reads a word: a number, true or false, or else text. */
static cJSON *value_of(const char *word) {
  cJSON *value = cJSON_Parse(word);
  return value != NULL ? value : cJSON_CreateString(word);
}

static void add_range(json *schema, cJSON *s, const config_key *key) {
  const key_range *r = key->range;
  if (key->automatic) {
    cJSON *either = json_add_array(schema, s, "anyOf");
    json_add_text(schema, json_add_object(schema, either, NULL), "const", "auto");
    s = json_add_object(schema, either, NULL);
  }
  json_add_text(schema, s, "type", key->type == KEY_INTEGER ? "integer" : "number");
  if (isfinite(r->least)) json_add(schema, s, r->above ? "exclusiveMinimum" : "minimum", cJSON_CreateNumber(r->least));
  if (isfinite(r->most)) json_add(schema, s, "maximum", cJSON_CreateNumber(r->most));
}

static cJSON *schema_of(json *schema, const config_key *key);

static void add_members(json *schema, cJSON *s, const config_key *map) {
  cJSON *properties = json_add_object(schema, s, "properties");
  cJSON *required = NULL;
  for (const config_key *k = map->members; k->name != NULL; k++) {
    json_add(schema, properties, k->name, schema_of(schema, k));
    if (k->required && required == NULL) required = json_add_array(schema, s, "required");
    if (k->required) json_add_text(schema, required, NULL, k->name);
  }
  json_add(schema, s, "additionalProperties", cJSON_CreateFalse());
}

static void add_collection(json *schema, cJSON *s, const config_key *key) {
  const bool is_list = key->type == KEY_LIST;
  const bool may_be_blank = key->fallback != NULL && key->length == 0;
  json_add(schema, s, "type", types(is_list ? "array" : "object", may_be_blank ? "null" : NULL));
  if (key->members != NULL) {
    add_members(schema, s, key);
    return;
  }
  json_add(schema, s, is_list ? "items" : "additionalProperties", schema_of(schema, key->item));
  const int least = key->length > 0 ? key->length : key->required;
  if (least > 0) json_add(schema, s, is_list ? "minItems" : "minProperties", cJSON_CreateNumber(least));
  if (key->length > 0) json_add(schema, s, "maxItems", cJSON_CreateNumber(key->length));
}

/* Any word is text to the reader. */
enum { NUMBER_TYPE = 2 };
static void add_text(json *schema, cJSON *s) {
  const char *const names[] = {"string", "boolean", [NUMBER_TYPE] = "number"};
  json_add(schema, s, "type", cJSON_CreateStringArray(names, NUMBER_TYPE + 1));
  json_add(schema, s, "minLength", cJSON_CreateNumber(1));
}

/* An editor is told only that a name is x, y, z or pi, unless a bracket follows it. */
static void add_formula(json *schema, cJSON *s) {
  json_add_text(schema, s, "type", "string");
  json_add_text(schema, s, "pattern",
                "^(?![\\s\\S]*(?<![\\w.])(?!(x|y|z|pi)\\b)[A-Za-z_]\\w*\\b(?!\\s*\\())[\\s\\S]+$");
}

/* A number must suit a number's shape if there is one, and is then never text. */
static void add_shapes(json *schema, cJSON *s, const config_key *key) {
  cJSON *either = json_add_array(schema, s, "anyOf");
  bool has_number = false;
  for (const config_key *shape = key->shapes; shape->name != NULL; shape++) has_number |= shape->range != NULL;
  for (const config_key *shape = key->shapes; shape->name != NULL; shape++) {
    cJSON *own = json_add(schema, either, NULL, schema_of(schema, shape));
    if (shape->type == KEY_TEXT && has_number) cJSON_DeleteItemFromArray(cJSON_GetObjectItem(own, "type"), NUMBER_TYPE);
  }
  if (key->required) json_add(schema, s, "minItems", cJSON_CreateNumber(1));
}

static void add_key(json *schema, cJSON *s, const config_key *key) {
  json_add_text(schema, s, "description", key->about);
  const bool has_word = key->fallback != NULL && strchr("[{", key->fallback[0]) == NULL;
  if (has_word) json_add(schema, s, "default", value_of(key->fallback));
  cJSON *words = key->type == KEY_CHOICE ? json_add_array(schema, s, "enum") : NULL;
  for (const key_choice *c = key->choices; c != NULL && c->name != NULL; c++)
    json_add(schema, words, NULL, value_of(c->name));
  if (key->range != NULL) add_range(schema, s, key);
  if (key->type == KEY_TEXT) (key->is_formula ? add_formula : add_text)(schema, s);
  if (key->type == KEY_EITHER) add_shapes(schema, s, key);
  if (key->members != NULL || key->item != NULL) add_collection(schema, s, key);
}

static cJSON *schema_of(json *schema, const config_key *key) {
  cJSON *s = cJSON_CreateObject();
  add_key(schema, s, key);
  return s;
}

status config_write_schema(FILE *stream, error *err) {
  json schema = json_create();
  json_add_text(&schema, schema.root, "$schema", "http://json-schema.org/draft-07/schema#");
  json_add_text(&schema, schema.root, "title", "seissolc config");
  add_key(&schema, schema.root, config_keys());
  char *text = NULL;
  const status st = json_text(&schema, JSON_INDENTED, &text, err);
  if (st == OK) fprintf(stream, "%s\n", text);
  free(text);
  json_free(&schema);
  return st;
}
