/* Reads a file of any size word by word, and can go back to a word. Blanks, commas and semicolons separate words, and
 * a # starts a comment. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct words_mark {
  int64_t offset, line;
} words_mark;

typedef struct words {
  char word[80]; /* The last that was read, cut to fit; "" at the end of the file. */
  words_mark at; /* Where it starts. */

  words_mark next;
  FILE *file;
  char *decoded; /* All of the file, if that is in UTF-16. */
} words;

/* Refuses a pipe, and a file of over `max_gib` GiB. Release `out` with words_close, after a failure too. */
status words_open(const char *path, int max_gib, words *out, error *err);

bool words_next(words *w); /* False at the end of the file. */

/* The next word to be read is then the one that started there. */
void words_seek(words *w, words_mark mark);

void words_close(words *w); /* Accepts a zeroed value. */
