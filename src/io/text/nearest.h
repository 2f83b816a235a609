/* Finds what a misspelt word was meant to be: set `word`, offer each candidate, and read `best`. */
#pragma once

#include <stddef.h>

typedef struct nearest_word {
  const char *word;
  const char *best; /* NULL until a candidate is close enough. */
  size_t distance;
} nearest_word;

void nearest_offer(nearest_word *n, const char *candidate);
