/* Tests the adjoint of each kernel of the program PROGRAM against the naive loops, which carry a derivative forwards.
 * For a change dx of one argument, the bar that the adjoint leaves there, times dx, must equal the bars that it was
 * given, times the changes of all results. */
#include "data.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

extern const tg_program PROGRAM;

typedef struct trial {
  const tg_kernel *primal, *adjoint;
  const naive_kernel *naive;
  data *bound; /* The adjoint's arguments. A bar's numbers are what it holds before the call. */
} trial;

/* The primal's argument that an argument of the adjoint is the bar of, or -1. */
static int barred(const trial *t, int argument) {
  const char *name = t->adjoint->arguments[argument].name, *end = strstr(name, "_bar");
  char plain[32];
  snprintf(plain, sizeof plain, "%.*s", end == NULL ? 0 : (int)(end - name), name);
  return tg_find_argument(t->primal, plain);
}

/* What the adjoint overwrites does not count. */
static void forget_overwritten(const tg_kernel *k, int argument, const data *arguments, data *bar) {
  const int size = k->arguments[argument].size;
  if (k->arguments[argument].storage == TG_BATCHED)
    memset(bar->numbers, 0, (size_t)(bar->count * size) * sizeof(number));
  for (int i = 0; i < k->access_count; i++) {
    const tg_access *a = &k->accesses[i];
    for (int64_t n = 0; a->pool == argument && n < arguments[a->map].count; n++) {
      const int64_t record = arguments[a->map].entries[n * k->arguments[a->map].size + a->entry];
      if (record >= 0) memset(bar->numbers + record * size, 0, (size_t)size * sizeof(number));
    }
  }
}

static data draw_bar(const trial *t, int argument, const data *arguments) {
  const tg_argument *a = &t->adjoint->arguments[argument];
  data bar = {.count = arguments[barred(t, argument)].count};
  const size_t total = (size_t)(bar.count * a->size);
  double *plain = checked(calloc(total, sizeof *plain));
  bar.numbers = checked(calloc(total, sizeof *bar.numbers));
  for (size_t n = 0; n < total; n++) bar.numbers[n] = exact(plain[n] = some_number());
  bar.packed = checked(tg_allocate(&PROGRAM, a, bar.count));
  tg_pack(&PROGRAM, a, bar.packed, 0, bar.count, plain);
  free(plain);
  if (a->mode == TG_WRITE) forget_overwritten(t->primal, barred(t, argument), arguments, &bar);
  return bar;
}

static bool agrees(const trial *t, int argument) {
  const int changed = barred(t, argument);
  const tg_argument *a = &t->primal->arguments[changed];
  data *arguments = draw_arguments(t->primal, t->adjoint);
  double *bar = unpacked(t->adjoint, argument, &t->bound[argument]), got = 0, wanted = 0, scale = 0;
  for (int64_t n = 0; n < arguments[changed].count * a->size; n++) {
    number *x = &arguments[changed].numbers[n];
    if (a->nonzero == NULL || a->nonzero[n % a->size]) x->slope = some_number(), x->slope_scale = fabs(x->slope);
    got += bar[n] * x->slope;
  }
  run_naive(t->naive, t->primal, arguments);
  for (int i = 0; i < t->adjoint->argument_count && barred(t, i) >= 0; i++) {
    for (int64_t n = 0; n < t->bound[i].count * t->adjoint->arguments[i].size; n++) {
      const number term = times(t->bound[i].numbers[n], arguments[barred(t, i)].numbers[n]);
      wanted += term.slope, scale += term.slope_scale;
    }
  }
  const bool same = fabs(got - wanted) <= ROUNDINGS * epsilon_of(&PROGRAM) * scale + FLT_MIN;
  if (!same)
    printf("FAIL %s: by %s, %.17g and not %.17g (scale %.1e)\n", t->adjoint->name, a->name, got, wanted, scale);
  free(bar);
  free_data(t->primal, arguments);
  return same;
}

static bool passes(const tg_kernel *k, const naive_kernel *naive) {
  char name[64];
  snprintf(name, sizeof name, "%s_back", k->name);
  trial t = {k, checked((void *)tg_find_kernel(&PROGRAM, name)), naive, NULL};
  const int count = t.adjoint->argument_count;
  t.bound = checked(calloc((size_t)count, sizeof *t.bound));
  data *before = draw_arguments(k, t.adjoint), *after = draw_arguments(k, t.adjoint);
  for (int i = 0; i < count; i++) {
    const int same = tg_find_argument(k, t.adjoint->arguments[i].name);
    t.bound[i] = same < 0 ? draw_bar(&t, i, before) : (k->arguments[same].mode == TG_WRITE ? after : before)[same];
  }
  bool ok = run_packed(k, after) && run_packed(t.adjoint, t.bound);
  for (int i = 0; ok && i < count && barred(&t, i) >= 0; i++)
    ok = t.adjoint->arguments[i].mode == TG_READ || agrees(&t, i);
  for (int i = 0; i < count && barred(&t, i) >= 0; i++) free(t.bound[i].packed), free(t.bound[i].numbers);
  free(t.bound);
  free_data(k, before);
  free_data(k, after);
  return ok;
}

int main(void) { return test_each(&PROGRAM, passes); }
