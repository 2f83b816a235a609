/* The `adjoint` statement: its arguments, its corner cases and its refusals. random/ tests the derivatives at large. */
#include "arguments.h"
#include "compiling.h"

CompilerSuite(adjoints);

extern const tg_program corners;

static argument_set one_element(void) { return (argument_set){.program = &corners, .elements = 1}; }
static void give(argument_set *all, const char *name, double value) { give_values(all, name, 1, &value); }

static double taken(const argument_set *all, const char *name) {
  double value;
  take_values(all, name, 1, &value);
  return value;
}

Test(adjoints, take_one_side_at_a_kink_and_share_a_reduction) {
  argument_set all = one_element();
  double x_bar[3];
  give_values(&all, "x", 1, (double[]){2, 1, 2});
  give(&all, "a", 0), give(&all, "b", 0), give(&all, "y_bar", 1), give(&all, "a_bar", 7), give(&all, "b_bar", 7);
  give_values(&all, "x_bar", 1, NULL);
  run_kernel(&all, "kinks_back");
  take_values(&all, "x_bar", 1, x_bar);
  cr_expect(x_bar[0] == 0.5 && x_bar[1] == 0 && x_bar[2] == 0.5);
  cr_expect(taken(&all, "a_bar") == 100 && taken(&all, "b_bar") == 10);
  run_kernel(&all, "powers_back");
  cr_expect_eq(taken(&all, "a_bar"), 2);
  free_arguments(&all);
}

Test(adjoints, know_the_slope_of_the_arcsine) {
  argument_set all = one_element();
  give(&all, "a", -0.6), give(&all, "y_bar", 2), give(&all, "a_bar", 7);
  run_kernel(&all, "arc_back");
  cr_expect_float_eq(taken(&all, "a_bar"), 2 / 0.8, 1e-15);
  free_arguments(&all);
}

Test(adjoints, give_nothing_to_a_record_that_is_overwritten) {
  argument_set all = one_element();
  give(&all, "p_bar", 3), give(&all, "a_bar", 7), give(&all, "b_bar", 7);
  give_map(&all, "m", (int32_t[]){0});
  run_kernel(&all, "twice_back");
  cr_expect(taken(&all, "a_bar") == 0 && taken(&all, "b_bar") == 3 && taken(&all, "p_bar") == 3);
  free_arguments(&all);
}

/* Only the first of two elements has entries. */
static void expect_a_bar(const char *name, double first) {
  argument_set all = {.program = &corners, .elements = 2};
  double a_bar[2];
  give_values(&all, "gains", 2, (double[]){2, 3, 8, 7});
  give_values(&all, "p_bar", 2, (double[]){1, 1});
  give_values(&all, "y_bar", 2, (double[]){1, 1});
  give_values(&all, "a_bar", 2, NULL);
  give_list(&all, "l", 2, (int64_t[]){0, 0}, (int32_t[]){0, 1});
  run_kernel(&all, name);
  take_values(&all, "a_bar", 2, a_bar);
  cr_expect(a_bar[0] == first && a_bar[1] == 0, "%g and %g", a_bar[0], a_bar[1]);
  free_arguments(&all);
}

/* In the other order it would be 8 + 2 (1 + 7 * 8). */
Test(adjoints, carry_bars_from_the_last_round_to_the_first) { expect_a_bar("rounds_back", 2 + 8 * (1 + 3 * 2)); }
Test(adjoints, leave_alone_an_element_with_no_entry) { expect_a_bar("guarded_back", 1.0 / 2 + 1.0 / 8); }

static void expect_arguments(const char *statement, const char *wanted) {
  const program *p =
      compiled(request_for(formatted("batched x, y, old, a, b, unused; pool p; map m;\n"
                                     "kernel k(readwrite x, y; read a, b, unused; read p via m; write old) {"
                                     "old = x; y += unused + p(m) * a; x = sin(x) * b; } %s",
                                     statement)))
          .program;
  const kernel *derived = p->kernels.at[1];
  const char *names = "";
  for (int i = 0; i < derived->argument_count; i++) names = formatted("%s %s", names, derived->tensors.at[i]->name);
  cr_expect_str_eq(names + 1, wanted);
}

Test(adjoints, take_the_bars_and_then_what_they_need_in_the_order_of_the_kernel) {
  expect_arguments("adjoint r(write a; readwrite y, x) of k;", "a_bar y_bar x_bar x b p m");
  expect_arguments("adjoint r(tape old; write a; readwrite y, x) of k;", "a_bar y_bar x_bar b p m old");
  expect_arguments("adjoint r(increment p) of k;", "p_bar m");
}

Test(adjoints, reserve_no_word) {
  compiled(request_for("batched adjoint[2], tape, of; proc pass(adjoint) { adjoint = tape; }\n"
                       "module a { def adjoint = 1; proc tape() {} } module b { proc adjoint(x) { x = 1; }\n"
                       "  kernel adjoint(write of) { adjoint(of); } }\n"
                       "kernel tape(write adjoint, of; read tape) { adjoint[i] = tape; pass(of); }\n"
                       "adjoint of(read adjoint; write tape) of tape;"));
}

Test(adjoints, follow_any_number_of_blocks_in_other_kernels) {
  compiled(request_for("batched y; pool p; list l;\n"
                       "kernel many(increment y; read p via l) { for n in 1..300 { each e in l { y += p(e); } } }\n"
                       "kernel k(increment y; read p via l) { each e in l { y += p(e); } }\n"
                       "adjoint r(read y; increment p) of k;"));
}

Test(adjoints, refuse_a_bad_statement) {
  static const char *const programs[][2] = {
      {"adjoint r(read y) @k;", "expected 'of'"},
      {"adjoint r(read y) of @later;", "no kernel named 'later'"},
      {"adjoint r(read y) of k; adjoint s(read y) of @r;", "no kernel named 'r' has been written out"},
      {"adjoint @k(read y) of k;", "already a kernel named 'k'"},
      {"adjoint r(read y) of k; kernel @r(write y) { y = 1; }", "already a kernel named 'r'"},
      {"adjoint r(@taped y) of k;", "expected read, write, readwrite, increment or tape"},
      {"adjoint r(read @nothing) of k;", "not defined"},
      {"adjoint r(write @other) of k;", "'other' is not data of kernel 'k'"},
      {"adjoint r(write @m) of k;", "'m' is not data of kernel 'k'"},
      {"adjoint r(read y; tape @y) of k;", "described twice"},
      {"adjoint r(increment @g) of k;", "make it a pool"},
      {"adjoint r(read @x) of k;", "reads 'x', so its adjoint is written"},
      {"adjoint r(increment @y) of k;", "changes 'y', so its adjoint is read"},
      {"adjoint r(write @y) of k;", "changes 'y', so its adjoint is read"},
      {"adjoint r(increment p via @m) of k;", "remove 'via'"},
      {"adjoint r(read y; tape @x) of k;", "a tape is a batched tensor"},
      {"adjoint @r(tape y) of k;", "name the arguments"},
      {"adjoint @r(read y; write x) of k;", "two arguments would be named 'x_bar'"},
      {"kernel j(write y) { y = 1; @adjoint r(read y) of k; }", "cannot be inside a kernel"},
  };
  for (int i = 0; i < COUNT_OF(programs); i++) {
    expect_error(formatted("batched x, x_bar, y, other; shared g; pool p; map m;\n"
                           "kernel k(read x, x_bar, g; read p via m; write y) { y = x * x_bar * g * p(m); }\n%s",
                           programs[i][0]),
                 programs[i][1]);
  }
}

Test(adjoints, refuse_what_they_cannot_derive) {
  static const char *const programs[][4] = {
      {"write t", "@t[i] = 2 * x;", "tape t", "must be written once, as a plain copy"},
      {"write t", "let u[i] = x * c[i]; @t[i] = u[i]; t[0] = x;", "tape t", "must be written once"},
      {"readwrite p via m", "p(m[0]) = 1; @y += x * p(m[0]);", "readwrite p", "may have written before"},
      {"readwrite p via m", "p(m[0]) = 1; @y += x * p(m[1]);", NULL, "may have written before"},
      {"readwrite p via l", "each e in l { @y += x * p(e[0]); p(e[1]) = 1; }", NULL, "may have written before"},
      {"readwrite p via m", "p(m[0]) = x; @y += p(m[0]);", NULL, "needs a bar for 'p'"},
      {"read p via l", "each e in l { @y += p(e[0]) * x * y; }", NULL, "as each round of this 'each' sees it"},
      {"read p via l; write q via l", "each e in l { @q(e[0]) = x / p(e[1]); }", "read q", "not finite"},
      {"read p via l", "each e in l { @y += p(e[0]) * sqrt(x * p(e[1])); }", NULL, "not finite"},
      {"read p via l; write q via l", "each e in l { @q(e[0]) = x * log(p(e[1])); }", "read q", "not finite"},
      {"read p via l; write q via l", "each e in l { @q(e[0]) = (x * p(e[1])) ^ 0.5; }", "read q", "not finite"},
  };
  for (int i = 0; i < COUNT_OF(programs); i++) {
    const char *const *p = programs[i];
    expect_error(
        formatted("const c[2] = {1, 2}; batched x, y, t[2]; pool p, q; map m[2]; list l[2];\n"
                  "kernel k(read x; readwrite y; %s) { y += x;\n%s\n} adjoint r(write x; readwrite y%s%s) of k;",
                  p[0], p[1], p[2] != NULL ? "; " : "", p[2] != NULL ? p[2] : ""),
        p[3]);
  }
}

Test(adjoints, leave_out_a_primal_that_stands_in_their_statement) {
  const compile_result r = try_to_compile(
      request_for("batched x, y; adjoint back(write x; read y) of kernel square(read x; write y) { y = x * x; }"));
  cr_assert_null(r.error, "%s", r.error);
  cr_assert_eq(r.program->kernels.count, 1);
  cr_expect_str_eq(r.program->kernels.at[0]->name, "back");
}

Test(adjoints, stop_at_the_limits) {
  static const char *const programs[][2] = {
      {"batched x, y; kernel k(read x; write y) { let t{0} = x; for n in 1..500 { let t{n} = sin(t{n - 1}); }"
       "y = t{500}; } adjoint r(write x; read y) of k;",
       "nests more than 400 deep"},
      {"batched x[5000]; kernel k(readwrite x) { for n in 1..250 { x[i] = sin(x[i]); } } adjoint r(readwrite x) of k;",
       "too much work"},
  };
  for (int i = 0; i < COUNT_OF(programs); i++) {
    const char *error = try_to_compile(request_for(programs[i][0])).error;
    cr_assert_not_null(error, "this was accepted: %s", programs[i][0]);
    expect_contains(error, programs[i][1]);
  }
}
