#include "arguments.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static int find(const argument_set *all, const char *name) {
  int i = 0;
  while (i < all->count && strcmp(all->known[i].argument->name, name) != 0) i++;
  cr_assert_lt(i, all->count, "'%s' was not given", name);
  return i;
}

static int add(argument_set *all, const char *name, int64_t count) {
  const tg_program *p = all->program;
  if (!tg_usable(p)) cr_skip_test("this machine cannot run %s", p->name);
  for (int i = 0; i < all->count; i++) {
    if (strcmp(all->known[i].argument->name, name) == 0) return i;
  }
  const tg_kernel *k = p->kernels;
  while (k < p->kernels + p->kernel_count && tg_find_argument(k, name) < 0) k++;
  cr_assert(k < p->kernels + p->kernel_count && all->count < MAX_ARGUMENTS, "cannot add '%s'", name);
  const tg_argument *a = all->known[all->count].argument = &k->arguments[tg_find_argument(k, name)];
  all->known[all->count].packed = a->storage == TG_LIST ? calloc(1, sizeof(tg_list)) : tg_allocate(p, a, count);
  cr_assert_not_null(all->known[all->count].packed);
  return all->count++;
}

void give_values(argument_set *all, const char *name, int64_t count, const double *values) {
  const int i = add(all, name, count);
  if (values != NULL) tg_pack(all->program, all->known[i].argument, all->known[i].packed, 0, count, values);
}

void give_map(argument_set *all, const char *name, const int32_t *entries) {
  const int i = add(all, name, all->elements);
  tg_pack_map(all->program, all->known[i].argument, all->known[i].packed, 0, all->elements, entries);
}

void give_list(argument_set *all, const char *name, int64_t count, const int64_t *owner, const int32_t *entries) {
  const int i = add(all, name, count);
  cr_assert(
      tg_pack_list(all->program, all->known[i].argument, all->elements, count, owner, entries, all->known[i].packed));
}

void take_values(const argument_set *all, const char *name, int64_t count, double *values) {
  const int i = find(all, name);
  tg_unpack(all->program, all->known[i].argument, all->known[i].packed, 0, count, values);
}

const tg_kernel *bind_kernel(const argument_set *all, const char *name, void *bound[MAX_ARGUMENTS]) {
  const tg_kernel *k = tg_find_kernel(all->program, name);
  cr_assert_not_null(k, "there is no kernel '%s'", name);
  for (int i = 0; i < k->argument_count; i++) bound[i] = all->known[find(all, k->arguments[i].name)].packed;
  return k;
}

void run_kernel(const argument_set *all, const char *name) {
  void *bound[MAX_ARGUMENTS];
  const tg_kernel *k = bind_kernel(all, name, bound);
  tg_error err = {""};
  cr_assert(tg_run(k, all->elements, bound, &err), "%s", err.message);
}

void free_arguments(argument_set *all) {
  while (all->count > 0) {
    if (all->known[--all->count].argument->storage == TG_LIST) tg_list_free(all->known[all->count].packed);
    free(all->known[all->count].packed);
  }
}

void fill_at_random(double *values, size_t bytes) {
  static unsigned short state[3] = {1, 2, 3};
  for (size_t i = 0; i < bytes / sizeof *values; i++) values[i] = (double)(nrand48(state) % 2049) / 1024 - 1;
}

double tolerance_of(const tg_program *p) { return p->real_bytes == sizeof(double) ? 1e-12 : 1e-4; }
