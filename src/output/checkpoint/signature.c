#include "checkpoint/signature.h"

#include "base/hash.h"

#include <math.h>

enum { COUNT, HASH, SUMS };

/* Numbers become integers, so that their sums are exact. A weight has either sign, and at least half its most. */
enum { WEIGHT_BITS = 16, MOST_WEIGHT = 1 << (WEIGHT_BITS - 1) };
static const double UNIT = 0x1p-36, LARGEST = 0x1p26, TOLERANCE = 1e-8;

static uint64_t scramble(uint64_t hash, uint64_t word) { return hash_word(hash_word(hash, word), HASH_START); }

signer signer_of(signature *into, int64_t id) { return (signer){into, scramble(HASH_START, (uint64_t)id)}; }

void sign_word(signer *s, int64_t word) {
  s->state = scramble(s->state, (uint64_t)word);
  s->into->words[HASH] += s->state;
}

void sign_text(signer *s, const char *text) { sign_word(s, (int64_t)hash_text(HASH_START, text)); }

void sign_number(signer *s, double value) {
  const uint64_t units = (uint64_t)llround(fmod(value, LARGEST) / UNIT);
  s->state = scramble(s->state, 0);
  s->into->words[COUNT]++;
  for (int k = 0; k < SIGNATURE_SUMS; k++) {
    const uint64_t bits = s->state >> k * WEIGHT_BITS;
    const uint64_t term = (bits % (MOST_WEIGHT / 2) + MOST_WEIGHT / 2) * units;
    s->into->words[SUMS + k] += (bits & MOST_WEIGHT) != 0 ? term : -term;
  }
}

void sign_size(signer *s, double size) {
  sign_word(s, size > 0);
  if (size > 0) sign_number(s, log(size));
}

void sign_vector(signer *s, const double *values, int count) {
  double longest = 0;
  for (int i = 0; i < count; i++) longest = fmax(longest, fabs(values[i]));
  sign_size(s, longest);
  for (int i = 0; i < count && longest > 0; i++) sign_number(s, values[i] / longest);
}

uint64_t hash_sum(const comm *ranks, uint64_t own) {
  int64_t halves[2] = {(int64_t)(own >> 32), (int64_t)(own & UINT32_MAX)};
  comm_reduce_integers(ranks, COMM_SUM, halves, 2);
  return ((uint64_t)halves[0] << 32) + (uint64_t)halves[1];
}

void signature_gather(const comm *ranks, signature *s) {
  for (int i = 0; i < SIGNATURE_WORDS; i++) s->words[i] = hash_sum(ranks, s->words[i]);
}

/* With weights of random signs, even errors that are all alike add up only as the root of their number. */
bool signatures_agree(const signature *a, const signature *b) {
  const double allowed = TOLERANCE / UNIT * MOST_WEIGHT * sqrt((double)a->words[COUNT]);
  bool agree = a->words[COUNT] == b->words[COUNT] && a->words[HASH] == b->words[HASH];
  for (int i = SUMS; i < SIGNATURE_WORDS; i++) agree &= fabs((double)(int64_t)(a->words[i] - b->words[i])) <= allowed;
  return agree;
}
