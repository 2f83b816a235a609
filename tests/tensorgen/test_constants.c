/* Numbers and constants at compile time. */
#include "compiling.h"

#include <math.h>

CompilerSuite(constants);

static const char *copying(const char *definitions) {
  return formatted("%s\nbatched y[2, 3]; kernel k(write y) { y[i, j] = c[i, j]; }", definitions);
}

/* The definitions give c[2, 3]. */
static void expect_values(const char *definitions, const double expected[6]) {
  const tensor *c = compiled(request_for(copying(definitions))).program->kernels.at[0]->ops.at[0].in[0].tensor;
  for (int i = 0; i < 6; i++) {
    cr_expect_float_eq(c->values[i], expected[i], 1e-14, "entry %d is %g in %s", i, c->values[i], definitions);
  }
}

static const double matrix[6] = {1, 0, -2.5, 0, 40, 6};

Test(constants, inline_and_by_entries) {
  expect_values("const c[2, 3] = {1, 0, -5 / 2, 0., 4e1, .6E+1,};", matrix);
  expect_values("proc twice(i, j, v) { [i, j] += v; [i, j] += v; }"
                "const c[2, 3] { [0, 0] = 7; [0, 0] = 1; [0, 2] -= 2.5;"
                "for j in 1..2 { if j == 1 { twice(1, j, 20); } else { [1, j] = 6; } } for j in 1..0 { [0, 1] = 9; } }",
                matrix);
}

Test(constants, by_formula) {
  expect_values("const c[i in 1..2, j in -1..1] = 10 * i + j;", (double[]){9, 10, 11, 19, 20, 21});
  expect_values("const c[i in 0..1, j in 0..2] = j == 0 ? i + 1 : 3 * c[i, j - 1];", (double[]){1, 3, 9, 2, 6, 18});
}

Test(constants, operators_bind_as_in_mathematics) {
  expect_values("const c[2, 3] = {-2 ^ 2, 2 ^ 3 ^ 2, 7 - 2 - 1, 12 / 2 * 3, -7 % 3, 1 + 2 * 3};",
                (double[]){-4, 512, 4, 18, 2, 7});
  expect_values("const c[2, 3] = {1 || 0 && 0, !2 + 1, 2 <= 1 + 1, 0 ? 1 : 0 ? 2 : 3, 0 && 1 / 0, 3 != 3 || 2 >= 3};",
                (double[]){1, 1, 1, 3, 0, 0});
}

Test(constants, built_in_functions) {
  expect_values("def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2);"
                "const c[2, 3] = {binomial(10, 3), factorial(6), sum(k in 1..100, k), product(k in 1..0, 5), fib(10),"
                "binomial(3, 4)};",
                (double[]){120, 720, 5050, 1, 55, 0});
  expect_values("const c[2, 3] = {sin(pi / 6), cos(pi), log(exp(3)), floor(-1.5), max(2, abs(-3)), min(sqrt(16), 5)};",
                (double[]){0.5, -1, 3, -2, 3, 4});
}

/* The first needs a change of rows, and the second is the Hilbert matrix. */
Test(constants, by_inverse) {
  static const char top[] = "const b[3, 3] = inverse(a); const c[i in 0..1, j in 0..2] = b[i, j]";
  expect_values(formatted("const a[3, 3] = {0, 2, 0, 0, 0, 4, 1, 0, 0}; %s;", top), (double[]){0, 0, 1, 0.5, 0, 0});
  expect_values(formatted("const a[i in 1..3, j in 1..3] = 60 / (i + j - 1); %s;", top),
                (double[]){9 / 60.0, -36 / 60.0, 30 / 60.0, -36 / 60.0, 192 / 60.0, -3});
}

static const char from_file[] = "const c[2, 3] = file \"c.txt\";";

Test(constants, from_any_ordinary_file) {
  static const char *const files[] = {
      "1 0 -2.5\n0 40 6\n",
      "\xEF\xBB\xBF# A title\r\n1,0,-2.5\r\n\r\n0,4e1,+6",
      "% A title\r1;0;-2.5 # and a remark\r0\t40\t6\r",
      "%%MatrixMarket matrix array real general\n2 3\n1\n0\n0\n40\n-2.5\n6\n",
      ("\xEF\xBB\xBF%%MATRIXMARKET Matrix Coordinate Real General\r\n% A remark\r\n2 3 5\r\n2 3 6\r\n1 1 1\r\n"
       "2 2 30\r\n1 3 -2.5\r\n2 2 10\r\n"),
  };
  for (int i = 0; i < COUNT_OF(files); i++) {
    write_text("c.txt", files[i]);
    expect_values(from_file, matrix);
  }
}

Test(constants, from_symmetric_and_pattern_files) {
  static const char top[] = "const a[3, 3] = file \"c.txt\"; const c[i in 0..1, j in 0..2] = a[i, j];";
  write_text("c.txt", "%%MatrixMarket matrix array integer symmetric\n3 3\n1 2 3 4 5 6\n");
  expect_values(top, (double[]){1, 2, 3, 2, 4, 5});
  write_text("c.txt", "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n3 1\n2 2\n");
  expect_values(top, (double[]){0, 0, 1, 0, 1, 0});
}

Test(constants, a_bad_file_is_refused_at_its_own_line) {
#define COORDINATES "%%MatrixMarket matrix coordinate real general\n"
  static const char *const files[][2] = {
      {"1 2 3\n4 5", "c.txt:2:3: error: the file ends"},
      {"1 2 3\n4 5 6\n7", "c.txt:3:1: error: 'c' is full"},
      {"Title\n1 2 3 4 5 6", "c.txt:1:1: error: expected a finite number; begin a title"},
      {"1 2 nan 4 5 6", "c.txt:1:5: error: expected a finite number"},
      {COORDINATES "3 2 0", "c.txt:2:1: error: the number of rows is 3 here, but 2"},
      {COORDINATES "2 3 1\n0 1 5", "c.txt:3:1: error: the row must be a whole number from 1 to 2"},
      {COORDINATES "2 3 2\n1 1 1e308\n1 1 1e308", "c.txt:4:5: error: this entry's sum is not finite"},
      {"%%MatrixMarket matrix array complex general\n2 3", "c.txt:1:1: error: only real matrices"},
      {"%%MatrixMarket matrix array real symmetric\n2 3", "c.txt:2:3: error: a symmetric matrix must be square"},
  };
  for (int i = 0; i < COUNT_OF(files); i++) {
    write_text("c.txt", files[i][0]);
    const char *error = try_to_compile(request_for(copying(from_file))).error;
    cr_assert_not_null(error, "this was accepted: %s", files[i][0]);
    expect_contains(error, files[i][1]);
  }
}

Test(constants, a_param_takes_the_last_value_given) {
  compile_request request = request_for("param n = 2; param m = n + 1; batched y[m]; kernel k(write y) { y[i] = 0; }");
  expect_contains(compiled(request).header, "write y[3]");
  request.parameters = (parameter[]){{"n", 5}, {"n", 7}, {"typo", 1}};
  request.parameter_count = 2;
  expect_contains(compiled(request).header, "write y[8]");
  request.parameter_count = 3;
  expect_contains(try_to_compile(request).error, "no param named 'typo'");
}
