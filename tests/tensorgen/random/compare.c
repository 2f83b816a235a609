/* Runs each kernel of the program PROGRAM and its naive loops on the same random data, and compares every argument. */
#include "data.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

extern const tg_program PROGRAM;

static bool agrees(const tg_kernel *k, int argument, const data *d) {
  const tg_argument *a = &k->arguments[argument];
  double *got = unpacked(k, argument, d);
  bool same = true;
  for (int64_t n = 0; same && n < d->count * a->size; n++) {
    const number wanted = d->numbers[n];
    same = fabs(got[n] - wanted.value) <= ROUNDINGS * epsilon_of(k->program) * wanted.scale + FLT_MIN;
    if (same) continue;
    printf("FAIL %s: entry %d of %s, number %d, is %.17g and not %.17g (scale %.1e)\n", k->name, (int)(n % a->size),
           a->name, (int)(n / a->size), got[n], wanted.value, wanted.scale);
  }
  free(got);
  return same;
}

static bool passes(const tg_kernel *k, const naive_kernel *naive) {
  data *arguments = draw_arguments(k, NULL);
  run_naive(naive, k, arguments);
  bool ok = run_packed(k, arguments);
  for (int i = 0; ok && i < k->argument_count; i++)
    ok = k->arguments[i].storage >= TG_MAP || agrees(k, i, &arguments[i]);
  free_data(k, arguments);
  return ok;
}

int main(void) { return test_each(&PROGRAM, passes); }
