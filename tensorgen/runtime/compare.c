#include "tensorgen/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More than two blocks, and the last part-filled, at any number of lanes. */
enum { ELEMENTS = 37, MAX_LIST_LENGTH = 3, SHARED_RECORDS = 11, SEEDS = 2 };

/* One argument, in the plain layout. */
typedef struct sample {
  int64_t count;
  double *values;
  int32_t *entries;
  int64_t owner[ELEMENTS * MAX_LIST_LENGTH];
} sample;

static uint32_t next_random(uint64_t *state) {
  *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (uint32_t)(*state >> 33);
}

static bool must_not_repeat(const tg_kernel *k, int map) {
  for (int i = 0; i < k->access_count; i++) {
    if (k->accesses[i].map == map && (k->arguments[k->accesses[i].pool].mode & TG_WRITE) != 0) return true;
  }
  return false;
}

/* `records` counts those in use. The first SHARED_RECORDS may be reached many times. */
static bool draw_entries(const tg_kernel *k, int map, uint64_t *random, int32_t *records, sample *s) {
  const tg_argument *a = &k->arguments[map];
  for (int element = 0; element < ELEMENTS; element++) {
    /* The second 16 elements have empty lists, so some block has none. */
    uint32_t length = 1;
    if (a->storage != TG_MAP) length = element / 16 == 1 ? 0 : next_random(random) % (MAX_LIST_LENGTH + 1);
    for (uint32_t i = 0; i < length; i++) s->owner[s->count++] = element;
  }
  s->entries = calloc((size_t)(s->count * a->size) + 1, sizeof *s->entries);
  const bool unique = must_not_repeat(k, map);
  for (int64_t i = 0; s->entries != NULL && i < s->count * a->size; i++) {
    s->entries[i] = unique ? (*records)++ : (int32_t)(next_random(random) % SHARED_RECORDS);
    if (a->storage == TG_MAP && next_random(random) % 8 == 0) s->entries[i] = TG_NO_RECORD;
  }
  return s->entries != NULL;
}

/* The values are exact in single precision. */
static bool draw_values(const tg_argument *a, uint64_t *random, int32_t records, bool signs, sample *s) {
  s->count = 1;
  if (a->storage == TG_BATCHED) s->count = ELEMENTS;
  if (a->storage == TG_POOL) s->count = records;
  s->values = calloc((size_t)(s->count * a->size), sizeof *s->values);
  for (int64_t i = 0; s->values != NULL && i < s->count * a->size; i++) {
    const double value = 0.25 + (next_random(random) % 49152) / 65536.0;
    if (a->nonzero == NULL || a->nonzero[i % a->size]) s->values[i] = signs && next_random(random) % 2 ? -value : value;
  }
  return s->values != NULL;
}

static void free_samples(const tg_kernel *k, sample *samples) {
  for (int i = 0; samples != NULL && i < k->argument_count; i++) free(samples[i].values), free(samples[i].entries);
  free(samples);
}

static sample *draw(const tg_kernel *k, uint64_t seed, bool signs) {
  sample *samples = calloc((size_t)k->argument_count, sizeof *samples);
  int32_t records = SHARED_RECORDS;
  bool ok = samples != NULL;
  for (int i = 0; ok && i < k->argument_count; i++) {
    if (k->arguments[i].storage >= TG_MAP) ok = draw_entries(k, i, &seed, &records, &samples[i]);
  }
  for (int i = 0; ok && i < k->argument_count; i++) {
    if (k->arguments[i].storage < TG_MAP) ok = draw_values(&k->arguments[i], &seed, records, signs, &samples[i]);
  }
  if (!ok) free_samples(k, samples);
  return ok ? samples : NULL;
}

static void *pack(const tg_program *p, const tg_argument *a, const sample *s) {
  void *packed = a->storage == TG_LIST ? malloc(sizeof(tg_list)) : tg_allocate(p, a, s->count);
  if (packed == NULL) return NULL;
  if (a->storage < TG_MAP) tg_pack(p, a, packed, 0, s->count, s->values);
  if (a->storage == TG_MAP) tg_pack_map(p, a, packed, 0, s->count, s->entries);
  if (a->storage != TG_LIST || tg_pack_list(p, a, ELEMENTS, s->count, s->owner, s->entries, packed)) return packed;
  free(packed);
  return NULL;
}

/* Draws the arguments and runs the kernel on them. Returns what they hold afterwards, or NULL. */
static sample *run_on_random_data(const tg_kernel *k, uint64_t seed, bool signs, tg_error *err) {
  snprintf(err->message, sizeof err->message, "out of memory");
  sample *samples = draw(k, seed, signs);
  void **arguments = calloc((size_t)k->argument_count, sizeof *arguments);
  bool ok = samples != NULL && arguments != NULL;
  for (int i = 0; ok && i < k->argument_count; i++) {
    arguments[i] = pack(k->program, &k->arguments[i], &samples[i]);
    ok = arguments[i] != NULL;
  }
  ok = ok && tg_run(k, ELEMENTS, arguments, err);
  for (int i = 0; arguments != NULL && i < k->argument_count; i++) {
    const tg_argument *a = &k->arguments[i];
    if (ok && a->storage < TG_MAP) tg_unpack(k->program, a, arguments[i], 0, samples[i].count, samples[i].values);
    if (a->storage == TG_LIST && arguments[i] != NULL) tg_list_free(arguments[i]);
    free(arguments[i]);
  }
  free(arguments);
  if (!ok) free_samples(k, samples);
  return ok ? samples : NULL;
}

/* Infinite if either has a value that is not finite. */
static double largest_difference(const tg_kernel *k, const sample *got, const sample *expected) {
  double worst = 0;
  for (int i = 0; i < k->argument_count; i++) {
    double difference = 0, largest = 0;
    for (int64_t n = 0; expected[i].values != NULL && n < expected[i].count * k->arguments[i].size; n++) {
      if (!isfinite(got[i].values[n]) || !isfinite(expected[i].values[n])) return INFINITY;
      difference = fmax(difference, fabs(got[i].values[n] - expected[i].values[n]));
      largest = fmax(largest, fabs(expected[i].values[n]));
    }
    /* A result that cancels to nothing is measured against the inputs, which are near 1. */
    worst = fmax(worst, difference / fmax(largest, 0.25));
  }
  return worst;
}

static bool same_arguments(const tg_kernel *a, const tg_kernel *b) {
  for (int i = 0; i < a->argument_count && i < b->argument_count; i++) {
    const tg_argument *x = &a->arguments[i], *y = &b->arguments[i];
    if (x->storage != y->storage || x->size != y->size || x->mode != y->mode) return false;
  }
  return a->argument_count == b->argument_count;
}

bool tg_compare(const tg_kernel *tested, const tg_kernel *reference, uint64_t seed, double *difference, tg_error *err) {
  snprintf(err->message, sizeof err->message, "the reference has no such kernel");
  if (reference == NULL || !same_arguments(tested, reference)) return false;
  for (int signs = 1; signs >= 0; signs--) {
    sample *expected = run_on_random_data(reference, seed, signs, err);
    if (expected == NULL) return false;
    const bool finite = largest_difference(reference, expected, expected) == 0;
    sample *got = finite ? run_on_random_data(tested, seed, signs, err) : NULL;
    const bool compared = got != NULL;
    if (compared) *difference = largest_difference(reference, got, expected);
    free_samples(tested, got);
    free_samples(reference, expected);
    if (finite) return compared;
  }
  snprintf(err->message, sizeof err->message, "the reference's results are not finite, even for inputs from 0.25 to 1");
  return false;
}

int tg_compare_all(const tg_program *tested, const tg_program *reference, FILE *log) {
  tg_error err;
  if (!tg_check_usable(tested, &err)) {
    fprintf(log, "skipped: %s\n", err.message);
    return TG_EXIT_SKIPPED;
  }
  const double tolerance = tg_tolerance(tested);
  int failed = 0;
  for (const tg_kernel *k = tested->kernels; k < tested->kernels + tested->kernel_count; k++) {
    double worst = 0, difference = 0;
    bool compared = true;
    for (uint64_t seed = 1; seed <= SEEDS && compared; seed++) {
      compared = tg_compare(k, tg_find_kernel(reference, k->name), seed, &difference, &err);
      worst = fmax(worst, difference);
    }
    if (compared) {
      fprintf(log, "%s %s: differs by %.1e\n", worst <= tolerance ? "ok  " : "FAIL", k->name, worst);
    } else {
      fprintf(log, "FAIL %s: %s\n", k->name, err.message);
    }
    failed += !compared || worst > tolerance;
  }
  fprintf(log, "%d passed, %d failed\n", tested->kernel_count - failed, failed);
  return failed > 0;
}
