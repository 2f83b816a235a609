/* Finds what a misspelt word was meant to be: set `word`, offer each candidate, and read `best`. */
#pragma once

typedef struct nearest_word {
  const char *word;
  const char *best; /* NULL until a candidate is close enough. */
  int distance;
} nearest_word;

/* Borrows `candidate`. It is close enough if about a third of its letters differ, or if one word holds the other. */
void nearest_offer(nearest_word *n, const char *candidate);
