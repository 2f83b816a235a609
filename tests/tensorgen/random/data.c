#include "data.h"

#include <float.h>
#include <stdlib.h>

enum { LONGEST_LIST = 3, COMMON_RECORDS = 7 };

struct element {
  const tg_kernel *kernel;
  data *arguments;
  int number;
};

void *checked(void *memory) {
  if (memory == NULL) abort();
  return memory;
}

static int draw(int limit) { return (int)(lrand48() % limit); }

double some_number(void) {
  const double size = (float)(0.25 + drand48());
  return draw(2) ? size : -size;
}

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

static bool writes_through(const tg_kernel *k, const char *map) {
  bool writes = false;
  for (int i = 0; k != NULL && i < k->access_count; i++) {
    const tg_access *a = &k->accesses[i];
    writes |= a->map == tg_find_argument(k, map) && (k->arguments[a->pool].mode & TG_WRITE) != 0;
  }
  return writes;
}

/* With `own`, every entry has a record of its own. Returns the packed argument. */
static void *make_entries(const tg_kernel *k, int map, bool own, data *d) {
  const tg_argument *a = &k->arguments[map];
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

/* Returns the packed argument. */
static void *make_values(const tg_kernel *k, int i, data *arguments) {
  const tg_argument *a = &k->arguments[i];
  data *d = &arguments[i];
  d->count = a->storage == TG_BATCHED ? ELEMENTS : a->storage == TG_SHARED ? 1 : records_needed(k, i, arguments);
  const size_t total = (size_t)(d->count * a->size);
  d->numbers = checked(calloc(total, sizeof *d->numbers));
  double *plain = checked(calloc(total, sizeof *plain));
  for (size_t n = 0; n < total; n++) {
    if (a->nonzero == NULL || a->nonzero[n % (size_t)a->size]) plain[n] = some_number();
    d->numbers[n] = exact(plain[n]);
  }
  void *packed = checked(tg_allocate(k->program, a, d->count));
  tg_pack(k->program, a, packed, 0, d->count, plain);
  free(plain);
  return packed;
}

data *draw_arguments(const tg_kernel *k, const tg_kernel *other) {
  data *arguments = checked(calloc((size_t)k->argument_count, sizeof *arguments));
  srand48(k->argument_count);
  for (int i = 0; i < k->argument_count; i++) {
    const char *name = k->arguments[i].name;
    if (k->arguments[i].storage < TG_MAP) continue;
    arguments[i].packed = make_entries(k, i, writes_through(k, name) || writes_through(other, name), &arguments[i]);
  }
  for (int i = 0; i < k->argument_count; i++) {
    if (k->arguments[i].storage < TG_MAP) arguments[i].packed = make_values(k, i, arguments);
  }
  return arguments;
}

void free_data(const tg_kernel *k, data *arguments) {
  for (int i = 0; i < k->argument_count; i++) {
    if (k->arguments[i].storage != TG_LIST) free(arguments[i].packed);
    tg_list_free(&arguments[i].list);
    free(arguments[i].numbers);
    free(arguments[i].entries);
  }
  free(arguments);
}

void run_naive(const naive_kernel *naive, const tg_kernel *k, data *arguments) {
  for (int e = 0; e < ELEMENTS; e++) naive->run(&(element){k, arguments, e});
}

bool run_packed(const tg_kernel *k, const data *arguments) {
  void **packed = checked(calloc((size_t)k->argument_count, sizeof *packed));
  for (int i = 0; i < k->argument_count; i++) packed[i] = arguments[i].packed;
  tg_error err;
  const bool ran = tg_run(k, ELEMENTS, packed, &err);
  if (!ran) printf("FAIL %s\n", err.message);
  free(packed);
  return ran;
}

double *unpacked(const tg_kernel *k, int argument, const data *d) {
  const tg_argument *a = &k->arguments[argument];
  double *plain = checked(calloc((size_t)(d->count * a->size), sizeof *plain));
  tg_unpack(k->program, a, d->packed, 0, d->count, plain);
  return plain;
}

double epsilon_of(const tg_program *p) { return p->real_bytes == sizeof(double) ? DBL_EPSILON : FLT_EPSILON; }

int test_each(const tg_program *p, bool (*passes)(const tg_kernel *k, const naive_kernel *naive)) {
  if (!tg_usable(p)) {
    printf("skipped: this machine cannot run %s for %s\n", p->backend, p->arch);
    return TG_EXIT_SKIPPED;
  }
  int passed = 0, failed = 0;
  for (const naive_kernel *naive = naive_kernels; naive->name != NULL; naive++) {
    const tg_kernel *k = tg_find_kernel(p, naive->name);
    if (k == NULL) printf("FAIL %s is missing\n", naive->name);
    const bool ok = k != NULL && passes(k, naive);
    passed += ok;
    failed += !ok;
  }
  printf("%d passed, %d failed\n", passed, failed);
  return failed > 0 || passed == 0;
}
