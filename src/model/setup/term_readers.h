/* The terms that a key at the top of a config switches on. The data of each is a number for every cell, and those where
 * it is positive have the term. The log counts them, and a restart must find the numbers unchanged. */
#pragma once

#include "solver/term.h"
#include "yaml/tree.h"

typedef struct model model;

typedef struct term_reader {
  const char *key, *attribute, *difference, *presence; /* TERM_KEY sets these. */
  const term *term;

  /* Collective. Sets the numbers of this rank's cells, which come as zeros. It may add warnings. */
  status (*read)(const node *keys, model *m, double *numbers, error *err);

  int further_numbers; /* For a term that needs more than one: how many follow each cell's first. */
  int state_numbers;   /* What a checkpoint holds for each cell that has it. */
  bool replaces_padding;
  bool signs_zeros; /* Checkpoints of version 1 have its signature even if it is not used. */
} term_reader;

/* The key, its signature's name in a checkpoint, and words for messages. */
#define TERM_KEY(name)                                                                                                 \
  .key = (name), .attribute = "of_" name, .difference = "another " name, .presence = "there is a " name

enum { MAX_TERM_READERS = 8 };
extern const term_reader *const term_readers[MAX_TERM_READERS + 1]; /* Up to a NULL. */

/* What one of them has read. */
typedef struct read_term {
  double *numbers; /* NULL without its key. */
  int64_t cells;   /* Those of all ranks that have it. */
} read_term;

/* Collective. Gives the model's problem each term whose key is in the config. */
status model_read_terms(const node *config, model *m, error *err);
