/* Words for what a key takes, which messages, the reference and the starter config share. */
#pragma once

#include "config/keys.h"
#include "text/text.h"

typedef struct phrase {
  char text[900];
} phrase;

#define say(p, ...) text_append((p).text, sizeof(p).text, __VA_ARGS__)

/* As "a whole number from 2 to 7" or "double or single". Empty for a key that is neither a number nor a choice. */
phrase key_values(const config_key *key);

/* What the key is and what it takes: a phrase that can follow "give". */
phrase key_expected(const config_key *key);

phrase key_member_names(const config_key *map);
