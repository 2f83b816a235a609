/* Fingerprints of all that a restart must find unchanged. They are the same on any ranks. Numbers count to seven
 * digits, since another machine's mathematical library may round the last bit the other way. Checkpoints store them, so
 * what goes into each must stay as it is. */
#pragma once

#include "model/model.h"
#include "results/recording.h"

typedef enum model_part {
  PART_MESH,
  PART_MATERIALS,
  PART_SPONGE,
  PART_INITIAL,
  PART_SOURCES,
  PART_RECEIVERS,
  PART_RECORDING,
  PART_CLUSTERS,
  PART_FIELDS,
  MODEL_PARTS
} model_part;

typedef struct fingerprint {
  int64_t of[MODEL_PARTS];
} fingerprint;

/* Both are collective. The first leaves PART_FIELDS to the second, for when the problem has its surveys and sides. */
fingerprint fingerprint_of(const model *m, const recording *what);
int64_t fingerprint_of_fields(const problem *p);

/* Mixes a word into a hash. It is fast enough for a checksum of the whole solution. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

/* Collective. The sum, modulo 2^64, of a number from each rank. */
int64_t fingerprint_sum(const comm *ranks, uint64_t own);
