/* A few words that stand for a long list of items, and tell whether another list is the same but for rounding.
 *
 * Words and names are hashed, and must be equal. Real numbers are not, since one of millions would always round the
 * other way on another machine: they go into sums with weights drawn from the item's id, which differ little if the
 * numbers do. Items may come in any order, and from any rank. Checkpoints store signatures, so the sums must stay. */
#pragma once

#include "comm/comm.h"

enum { SIGNATURE_SUMS = 4, SIGNATURE_WORDS = 2 + SIGNATURE_SUMS };

/* Start from zeros. All are sums modulo 2^64: a count of the numbers, a hash of the rest, and the weighted sums. */
typedef struct signature {
  uint64_t words[SIGNATURE_WORDS];
} signature;

/* One item on its way into a signature. */
typedef struct signer {
  signature *into;
  uint64_t state;
} signer;

enum { SIGNER_COMMON = -1 }; /* The id of what a list has besides its items. One rank signs it. */

signer signer_of(signature *into, int64_t id);

void sign_word(signer *s, int64_t word);
void sign_text(signer *s, const char *text);

/* Their rounding errors must be well under 1e-8: in itself, as a share of a size, or as a share of the longest. */
void sign_number(signer *s, double value);
void sign_size(signer *s, double size); /* Not negative. */
void sign_vector(signer *s, const double *values, int count);

/* Collective. Adds up the items of all ranks. */
void signature_gather(const comm *ranks, signature *s);

/* Whether the numbers differ by under about 1e-8 in the root mean square, and the rest not at all. */
bool signatures_agree(const signature *a, const signature *b);

/* Mixes a word into a hash. It is fast enough for a checksum of the whole solution. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

/* Collective. The sum, modulo 2^64, of a number from each rank. */
uint64_t hash_sum(const comm *ranks, uint64_t own);
