/* Signatures of all that a restart must find unchanged. They are the same on any ranks. Checkpoints store them, and
 * later releases must find the same, so what goes into each must stay as it is: as near as can be to what the user
 * gave. */
#pragma once

#include "checkpoint/signature.h"
#include "folder/recording.h"
#include "setup/model.h"

typedef enum model_part {
  PART_MESH,
  PART_MATERIALS,
  PART_SPONGE,
  PART_INITIAL,
  PART_SOURCES,
  PART_PULSES, /* What PART_SOURCES leaves out. Checkpoints have it since version 2. */
  PART_RECEIVERS,
  PART_RECORDING,
  PART_CLUSTERS,
  PART_FIELDS,
  MODEL_PARTS
} model_part;

typedef struct fingerprint {
  signature of[MODEL_PARTS];
} fingerprint;

/* Both are collective. The first leaves PART_FIELDS to the second, for when the problem has its surveys and sides. */
fingerprint fingerprint_of(const model *m, const recording *what);
signature fingerprint_of_fields(const problem *p);

/* One cell's share of PART_CLUSTERS. */
void fingerprint_add_cluster(signature *clusters, global_id cell, int cluster);
