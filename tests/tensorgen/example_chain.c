/* examples/chain.tg against its sum, term by term. */
#include "arguments.h"

#include <criterion/criterion.h>

enum { M = 12, N = 5, ELEMENTS = 19 };

extern const tg_program EXAMPLE_chain;

static double product(double x[M][N], double a[N][N], double b[N][N], int i, int j) {
  double sum = 0;
  for (int k = 0; k < M; k++) {
    for (int l = 0; l < N; l++) {
      for (int p = 0; p < N; p++) sum += x[k][l] * a[l][p] * b[p][j] / (i + k + 1);
    }
  }
  return sum;
}

Test(chain, both_orders_add_the_product) {
  static double x[ELEMENTS][M][N], a[ELEMENTS][N][N], b[N][N], y[ELEMENTS][M][N];
  fill_at_random(**x, sizeof x);
  fill_at_random(**a, sizeof a);
  fill_at_random(*b, sizeof b);
  argument_set all = {.program = &EXAMPLE_chain, .elements = ELEMENTS};
  give_values(&all, "x", ELEMENTS, **x);
  give_values(&all, "a", ELEMENTS, **a);
  give_values(&all, "b", 1, *b);
  give_values(&all, "y", ELEMENTS, NULL);
  for (int calls = 1; calls <= 2; calls++) {
    run_kernel(&all, calls == 1 ? "multiply" : "from_left");
    take_values(&all, "y", ELEMENTS, **y);
    for (int n = 0; n < ELEMENTS * M * N; n++) {
      const int e = n / (M * N), i = n / N % M, j = n % N;
      cr_assert_float_eq(y[e][i][j], calls * product(x[e], a[e], b, i, j), tolerance_of(all.program));
    }
  }
  free_arguments(&all);
}
