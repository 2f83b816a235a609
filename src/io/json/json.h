/* JSON, both ways, by cJSON. A document notes that memory ran out, so that its builder need not check each call. */
#pragma once

#include "base/error.h"

#include <cjson/cJSON.h>
#include <stdbool.h>

typedef struct json {
  cJSON *root;        /* An object. */
  bool out_of_memory; /* Once this is set, parts of `root` are missing. */
} json;

json json_create(void);
void json_free(json *document);

/* Puts a new item in an object under `key`, or in an array if `key` is NULL. Returns the item, or NULL if it or its
 * parent is NULL for want of memory. */
cJSON *json_add(json *document, cJSON *parent, const char *key, cJSON *item);

cJSON *json_add_object(json *document, cJSON *parent, const char *key);
cJSON *json_add_array(json *document, cJSON *parent, const char *key);
void json_add_text(json *document, cJSON *parent, const char *key, const char *text);
void json_add_integer(json *document, cJSON *parent, const char *key, int64_t value);

/* With `digits` significant digits, of which DBL_DECIMAL_DIG give the very same number. One that is not finite is null.
 */
void json_add_number(json *document, cJSON *parent, const char *key, double value, int digits);

typedef enum json_layout { JSON_COMPACT, JSON_INDENTED } json_layout;

/* The document as UTF-8, released with free(). In a string, such as a path, a byte that is no UTF-8 becomes U+FFFD. */
status json_text(const json *document, json_layout layout, char **out, error *err);

/* `*out` is released with cJSON_Delete. It is NULL if the file could be read, but is not JSON. */
status json_load(const char *path, cJSON **out, error *err);

/* The number under a key of an object. NAN if there is none, or if `object` is NULL. */
double json_find_number(const cJSON *object, const char *key);
