/* Runs each kernel of the program PROGRAM and its naive loops on the same random data, and compares every argument. */
#include "naive.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tensorgen/compare.h>

/* The elements fill more than two blocks at any number of lanes, and the last in part. */
enum { ELEMENTS = 35, LONGEST_LIST = 3, COMMON_RECORDS = 7, ROUNDINGS = 128 };

extern const tg_program PROGRAM;

typedef struct data {
  int64_t count;   /* Of elements, records or entries. */
  number *numbers; /* The naive loops' copy. */
  int32_t *entries;
  int first[ELEMENTS + 1]; /* Each element's entries. */
  tg_list list;
} data;

struct element {
  const tg_kernel *kernel;
  data *arguments;
  int number;
};

static void *checked(void *memory) {
  if (memory == NULL) abort();
  return memory;
}

static int draw(int limit) { return (int)(lrand48() % limit); }

void *argument(const element *e, const char *name) {
  const int i = tg_find_argument(e->kernel, name);
  const tg_argument *a = &e->kernel->arguments[i];
  if (a->storage >= TG_MAP) return e->arguments[i].entries + e->arguments[i].first[e->number] * a->size;
  return e->arguments[i].numbers + (a->storage == TG_BATCHED ? e->number * a->size : 0);
}

int list_length(const element *e, const char *name) {
  const int *first = e->arguments[tg_find_argument(e->kernel, name)].first;
  return first[e->number + 1] - first[e->number];
}

const int32_t *list_entry(const element *e, const char *name, int at) {
  return (int32_t *)argument(e, name) + at * e->kernel->arguments[tg_find_argument(e->kernel, name)].size;
}

/* Gives every entry a record of its own if something is written through the map. Returns the packed argument. */
static void *make_entries(const tg_kernel *k, int map, data *d) {
  const tg_argument *a = &k->arguments[map];
  bool own = false;
  for (int i = 0; i < k->access_count; i++) {
    own |= k->accesses[i].map == map && (k->arguments[k->accesses[i].pool].mode & TG_WRITE) != 0;
  }
  int64_t owner[ELEMENTS * LONGEST_LIST];
  for (int e = 0; e < ELEMENTS; e++) {
    for (int n = a->storage == TG_MAP ? 1 : e < 16 ? 0 : draw(LONGEST_LIST + 1); n > 0; n--) owner[d->count++] = e;
    d->first[e + 1] = (int)d->count;
  }
  const int32_t total = (int32_t)d->count * a->size;
  d->entries = checked(calloc((size_t)total + 1, sizeof *d->entries));
  for (int32_t i = 0; i < total; i++) {
    d->entries[i] = draw(8) == 0 ? TG_NO_RECORD : own ? total - 1 - i : draw(COMMON_RECORDS);
  }
  if (a->storage == TG_LIST) {
    return checked(tg_pack_list(k->program, a, ELEMENTS, d->count, owner, d->entries, &d->list) ? &d->list : NULL);
  }
  int32_t *packed = checked(tg_allocate(k->program, a, ELEMENTS));
  tg_pack_map(k->program, a, packed, 0, ELEMENTS, d->entries);
  return packed;
}

static int64_t records_needed(const tg_kernel *k, int pool, const data *arguments) {
  int64_t count = COMMON_RECORDS;
  for (int i = 0; i < k->access_count; i++) {
    const int map = k->accesses[i].map;
    const int64_t entries = arguments[map].count * k->arguments[map].size;
    for (int64_t n = 0; k->accesses[i].pool == pool && n < entries; n++) {
      if (arguments[map].entries[n] >= count) count = arguments[map].entries[n] + 1;
    }
  }
  return count;
}

/* The values are exact in single precision. Returns the packed argument. */
static void *make_values(const tg_kernel *k, int i, data *arguments) {
  const tg_argument *a = &k->arguments[i];
  data *d = &arguments[i];
  d->count = a->storage == TG_BATCHED ? ELEMENTS : a->storage == TG_SHARED ? 1 : records_needed(k, i, arguments);
  const size_t total = (size_t)(d->count * a->size);
  d->numbers = checked(calloc(total, sizeof *d->numbers));
  double *plain = checked(calloc(total, sizeof *plain));
  for (size_t n = 0; n < total; n++) {
    const double size = (256 + draw(1024)) / 1024.0;
    if (a->nonzero == NULL || a->nonzero[n % (size_t)a->size]) plain[n] = draw(2) ? size : -size;
    d->numbers[n] = exact(plain[n]);
  }
  void *packed = checked(tg_allocate(k->program, a, d->count));
  tg_pack(k->program, a, packed, 0, d->count, plain);
  free(plain);
  return packed;
}

static bool agrees(const tg_kernel *k, const tg_argument *a, const void *packed, const data *d) {
  const double epsilon = k->program->real_bytes == sizeof(double) ? DBL_EPSILON : FLT_EPSILON;
  double *got = checked(calloc((size_t)(d->count * a->size), sizeof *got));
  tg_unpack(k->program, a, packed, 0, d->count, got);
  bool same = true;
  for (int64_t n = 0; same && n < d->count * a->size; n++) {
    const number wanted = d->numbers[n];
    same = fabs(got[n] - wanted.value) <= ROUNDINGS * epsilon * wanted.scale + FLT_MIN;
    if (same) continue;
    printf("FAIL %s: entry %d of %s, number %d, is %.17g and not %.17g (scale %.1e)\n", k->name, (int)(n % a->size),
           a->name, (int)(n / a->size), got[n], wanted.value, wanted.scale);
  }
  free(got);
  return same;
}

static bool passes(const tg_kernel *k, const naive_kernel *naive) {
  const int count = k->argument_count;
  data *arguments = checked(calloc((size_t)count, sizeof *arguments));
  void **packed = checked(calloc((size_t)count, sizeof *packed));
  srand48(count);
  for (int i = 0; i < count; i++) {
    if (k->arguments[i].storage >= TG_MAP) packed[i] = make_entries(k, i, &arguments[i]);
  }
  for (int i = 0; i < count; i++) {
    if (k->arguments[i].storage < TG_MAP) packed[i] = make_values(k, i, arguments);
  }
  for (int e = 0; e < ELEMENTS; e++) naive->run(&(element){k, arguments, e});
  tg_error err;
  bool ok = tg_run(k, ELEMENTS, packed, &err);
  if (!ok) printf("FAIL %s\n", err.message);
  for (int i = 0; i < count; i++) {
    if (ok && k->arguments[i].storage < TG_MAP) ok = agrees(k, &k->arguments[i], packed[i], &arguments[i]);
    if (k->arguments[i].storage != TG_LIST) free(packed[i]);
    tg_list_free(&arguments[i].list);
    free(arguments[i].numbers);
    free(arguments[i].entries);
  }
  free(packed);
  free(arguments);
  return ok;
}

int main(void) {
  if (!tg_usable(&PROGRAM)) {
    printf("skipped: this machine cannot run %s for %s\n", PROGRAM.backend, PROGRAM.arch);
    return TG_EXIT_SKIPPED;
  }
  int passed = 0, failed = 0;
  for (const naive_kernel *naive = naive_kernels; naive->name != NULL; naive++) {
    const tg_kernel *k = tg_find_kernel(&PROGRAM, naive->name);
    if (k == NULL) printf("FAIL %s is missing\n", naive->name);
    *(k != NULL && passes(k, naive) ? &passed : &failed) += 1;
  }
  printf("%d passed, %d failed\n", passed, failed);
  return failed > 0 || passed == 0;
}
