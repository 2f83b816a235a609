/* Signatures of all that a restart must find unchanged, by name. They are the same on any ranks. Checkpoints store
 * them, and later releases must find the same, so what goes into each must stay as it is: as near as can be to what the
 * user gave. */
#pragma once

#include "checkpoint/signature.h"
#include "setup/model.h"

/* A checkpoint from before a part existed lacks it. The part then counts as empty, so a run that does not use it goes
 * on. Give a new input a new part, and sign nothing where it is not used. */
typedef struct fingerprint_part {
  const char *attribute;  /* Its name in a checkpoint. */
  const char *difference; /* Ends the words "it is from a run with". */
  bool is_optional;       /* If a checkpoint lacks it, any will do. */
} fingerprint_part;

enum { MAX_FINGERPRINT_PARTS = 32 };

/* Starts zeroed. Of several differences, the first in it is named. */
typedef struct fingerprint {
  int count;
  fingerprint_part parts[MAX_FINGERPRINT_PARTS];
  signature of[MAX_FINGERPRINT_PARTS];
} fingerprint;

/* Collective. Adds each rank's items to a part, whose texts are borrowed. */
void fingerprint_add(fingerprint *f, const comm *ranks, const fingerprint_part *part, signature own);

/* Both are collective. The clusters are apart, since a restart takes the checkpoint's where they differ. */
fingerprint fingerprint_of_model(const model *m);
signature fingerprint_of_clusters(const model *m);

/* One cell's share of the second. */
void fingerprint_add_steps(signature *steps, global_id cell, cell_steps own, int64_t highest_order);
