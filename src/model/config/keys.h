/* The keys of a config, as data: the one place that says their names, types, ranges and defaults. */
#pragma once

#include <stdbool.h>
#include <string.h>

typedef enum key_type {
  KEY_MAP,   /* The keys in `members`. */
  KEY_NAMED, /* Keys of the user's choosing, each with an `item`. */
  KEY_LIST,  /* Of `item`. */
  KEY_NUMBER,
  KEY_INTEGER,
  KEY_CHOICE,
  KEY_TEXT,
  KEY_EITHER /* One of `shapes`. */
} key_type;

typedef struct key_range {
  double least, most;
  bool above; /* `least` itself is out. */
} key_range;

typedef struct key_choice {
  const char *name;
  int value;
} key_choice;

/* The `choice` of a number that was given as `auto`. */
enum { CHOICE_AUTO = 1 };

typedef struct config_key {
  const char *name;
  const char *about;    /* What it is, with its unit: a phrase that can follow "give". */
  const char *fallback; /* The default, in YAML. */
  const char *mistaken; /* A word that people write for this key. It is suggested, not accepted. */
  key_type type;
  bool required;
  bool automatic;  /* A number that may also be `auto`. */
  bool is_formula; /* Text that must be one. */
  int length;      /* Of a list; 0 for any. */
  const key_range *range;
  const key_choice *choices;        /* Ends at a NULL name. */
  const struct config_key *members; /* Ends at a NULL name. */
  const struct config_key *item;
  const struct config_key *shapes; /* Each is named "", and they end at a NULL name. */
} config_key;

/* The whole config. */
const config_key *config_keys(void);

/* The member of that name in a KEY_MAP, or NULL. */
static inline const config_key *key_member(const config_key *map, const char *name) {
  const config_key *k = map->members;
  while (k->name != NULL && strcmp(k->name, name) != 0) k++;
  return k->name == NULL ? NULL : k;
}

/* Whether its value may vary in space. Its first shape is then a number, its second a formula, and its third a map. */
static inline bool key_is_value(const config_key *key) { return key->shapes != NULL && key->shapes[1].is_formula; }

/* The word for a value of a key of `comm`, such as "mode". */
const char *config_comm_word(const char *key, int value);
