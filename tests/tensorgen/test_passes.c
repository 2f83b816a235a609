/* The passes, as text in and text out, and the costs that come of them. The numbers are worked out without the
 * compiler. */
#include "compiling.h"

#include <stdlib.h>

CompilerSuite(passes);

typedef struct costs {
  long flops, instructions, bytes;
} costs;

static costs row_of(const char *report, const char *label) {
  const char *row = strstr(report, formatted("\n%s ", label));
  cr_assert_not_null(row, "no row '%s' in %s", label, report);
  char *next = NULL;
  const long flops = strtol(row + 1 + strlen(label), &next, 10), instructions = strtol(next, &next, 10);
  return (costs){flops, instructions, strtol(next, NULL, 10)};
}

static costs costs_of(const char *text) { return row_of(compiled(request_for(text)).report, "k"); }

static void expect_in_order(const char *text, const char *const *parts) {
  for (const char *rest = text; *parts != NULL; rest += strlen(*parts++)) {
    rest = strstr(rest, *parts);
    cr_assert_not_null(rest, "no \"%s\" at its place in\n%s", *parts, text);
  }
}
#define EXPECT_IN_ORDER(text, ...) expect_in_order((text), (const char *const[]){__VA_ARGS__, NULL})

Test(passes, check_unrolls_loops_and_inlines_procs) {
  const char *dump = dumped("check", "batched x[2, 5], y[4]; proc add(to, from, n) { to[i] += n * from[i in 1..4]; }"
                                     "module m { kernel k{3}(read x; increment y) {"
                                     "for f in 0..1 { add(y, x[f], f + 2); } } }");
  EXPECT_IN_ORDER(dump, "kernel m_k_3\n", "y[i] += 2 * x[0, 1+i]\n", "y[i] += 3 * x[1, 1+i]\n");
}

Test(passes, an_entry_of_a_constant_given_to_a_proc_is_a_position_and_no_index) {
  const char *dump = dumped("check", "const where[2] = {2, 0}; batched y[3]; proc set(at) { y[at] = 1; }"
                                     "kernel k(readwrite y) { set(where[0]); }");
  EXPECT_IN_ORDER(dump, "y[2] = 1\n");
}

Test(passes, parentheses_do_not_close_a_sum_but_a_reduction_does) {
  static const char frame[] = "batched a[7], b[7], y; kernel k(read a, b; write y) { y = %s; }";
  EXPECT_IN_ORDER(dumped("check", formatted(frame, "(a[i] * a[i] + 1) * (b[i] * b[i] + 1)")), "y = t.3[i] * t.4[i]");
  EXPECT_IN_ORDER(dumped("check", formatted(frame, "(a[i] * a[i] + 1) * (b[j] * b[j] + 1)")), "y = t.3 * t.4");
  EXPECT_IN_ORDER(dumped("check", formatted(frame, "sum[i](a[i] * a[i]) * sum[i](b[i] * b[i])")), "y = t.3 * t.4");
}

/* Each power of a strictly triangular matrix loses a diagonal. */
Test(passes, sparsity_follows_products_sums_and_functions) {
  const char *dump =
      dumped("sparsity", "const up[i in 0..3, j in 0..3] = i < j; batched a[4, 4] like up, y[4, 4];"
                         "kernel k(read a; write y) { let two[i, j] = a[i, k] * a[k, j];"
                         "let three[i, j] = two[i, k] * a[k, j]; let both[i, j] = two[i, j] + a[j, i];"
                         "let odd[i, j] = sin(two[i, j]); let even[i, j] = cos(two[i, j]); y[i, j] = even[i, j]; }");
  EXPECT_IN_ORDER(dump, "a[4, 4] with 6 nonzeros", "two.2[4, 4] with 3 nonzeros", "three.3[4, 4] with 1 nonzeros",
                  "both.4[4, 4] with 9 nonzeros", "odd.5[4, 4] with 3 nonzeros", "even.7[4, 4]\n");
}

/* The example of Cormen, Leiserson, Rivest and Stein: (a (b c)) ((d e) f) takes 15,125 multiplications. */
Test(passes, order_is_optimal_for_a_matrix_chain) {
  compile_request request =
      request_for("batched a[30, 35], b[35, 15], c[15, 5], d[5, 10], e[10, 20], f[20, 25], y[30, 25];"
                  "kernel k(read a, b, c, d, e, f; write y) {"
                  "y[i, o] = a[i, j] * b[j, k] * c[k, l] * d[l, m] * e[m, n] * f[n, o]; }");
  cr_expect_eq(row_of(compiled(request).report, "k").instructions, 15125);
  request.backend = "reference";
  cr_expect_eq(row_of(compiled(request).report, "k").instructions,
               30 * (35 * 15 + 15 * 5 + 5 * 10 + 10 * 20 + 20 * 25));
}

Test(passes, order_takes_a_chain_of_14_factors_from_its_thin_end) {
  const char *product = "x[i13]";
  for (int i = 12; i >= 0; i--) product = formatted("a[i%d, i%d] * %s", i, i + 1, product);
  const char *text = formatted("batched a[6, 6], x[6], y[6]; kernel k(read a, x; write y) { y[i0] = %s; }", product);
  cr_expect_eq(costs_of(text).instructions, 13 * 6 * 6);
}

Test(passes, sparsity_changes_the_order) {
  static const char frame[] = "const eye[i in 0..7, j in 0..7] = i == j; batched a[8, 8] %s, x[8, 4], y[8, 4];"
                              "kernel k(read a, x; write y) { y[i, l] = a[i, j] * a[j, k] * x[k, l]; }";
  EXPECT_IN_ORDER(dumped("order", formatted(frame, "")), "= a[j, k] * x[k, l]");
  cr_expect_eq(costs_of(formatted(frame, "")).instructions, 2 * 8 * 8 * 4);
  EXPECT_IN_ORDER(dumped("order", formatted(frame, "like eye")), "= a[i, j] * a[j, k]");
  cr_expect_eq(costs_of(formatted(frame, "like eye")).instructions, 8 + 8 * 4);
}

Test(passes, order_multiplies_constants_and_scales_now) {
  const char *dump = dumped("order", "const a[i in 0..2, j in 0..3] = i + j; const b[i in 0..3, j in 0..1] = i - j;"
                                     "batched x[2], y[3]; kernel k(read x; write y) {"
                                     "y[i] = 2 * a[i, j] * b[j, k] * x[k]; }");
  EXPECT_IN_ORDER(dump, "y[i] = constant[i, k] * x[k]");
  cr_expect_eq(count_of(dump, "gemm"), 1);
}

Test(passes, an_intermediate_has_batch_then_free_then_summed_indices) {
  const char *dump = dumped("order", "batched a[9, 2, 4], b[5, 9, 2], c[2, 5, 6], y[2, 4, 6];"
                                     "kernel k(read a, b, c; write y) {"
                                     "y[z, i, l] = a[j, z, i] * b[k, j, z] * c[z, k, l]; }");
  EXPECT_IN_ORDER(dump, "t.4[z, i, k] = a[j, z, i] * b[k, j, z]    # gemm m=4 n=5 k=9 batch=2",
                  "y[z, i, l] = t.4[z, i, k] * c[z, k, l]    # gemm m=4 n=6 k=5 batch=2");
}

Test(passes, hoist_moves_a_coefficient_unless_its_source_changes) {
  static const char frame[] = "batched a, x[100], y[100]; kernel k(%s a; read x; write y) {"
                              "let t[i] = x[i] * x[i]; %s let c = a * a; y[i] = c * t[i]; }";
  EXPECT_IN_ORDER(dumped("hoist", formatted(frame, "read", "")), "= a * a", "= x[i] * x[i]");
  EXPECT_IN_ORDER(dumped("hoist", formatted(frame, "write", "a = t[0];")), "= x[i] * x[i]", "a = t", "= a * a");
}

Test(passes, hoist_leaves_a_coefficient_that_is_written_again) {
  const char *dump = dumped("hoist", "batched a, b, x[100], y[100]; kernel k(read a, b, x; write y) {"
                                     "let c = a * a; y[i] = c * x[i]; c = b * b; y[i] += c * x[i]; }");
  EXPECT_IN_ORDER(dump, "= a * a", "y[i] = c", "= b * b", "y[i] += c");
}

Test(passes, fuse_makes_a_column_stage_and_a_row_stage) {
  static const char text[] = "const d[i in 0..19, j in 0..19] = 1 / (i + j + 2);"
                             "batched x[9, 20], a[9, 9], b[9, 9], y[9, 20]; kernel k(read x, a, b; write y) {"
                             "let t[c, r] = d[r, s] * x[c, s]; let u[c, r] = d[s, r] * t[c, s];"
                             "let v[c, r] = a[c, p] * u[p, r]; y[c, r] = b[c, p] * v[p, r]; }";
  const char *dump = dumped("fuse", text);
  EXPECT_IN_ORDER(dump, "  stage c<9\n", "t.4[c, r] =", "u.5[c, r] =", "  stage r<20\n", "v.6[c, r] =", "y[c, r] =");
  cr_expect_eq(count_of(dump, "  stage"), 2);
  /* Only what passes between the stages needs memory. */
  EXPECT_IN_ORDER(dumped("colour", text), "t.4[9, 20]\n", "u.5[9, 20] at 0\n", "v.6[9, 20]\n", "scratch 180\n");
}

Test(passes, a_difference_matrix_becomes_a_table) {
  static const char text[] = "const d[i in 0..8, j in 0..9] = (j == i + 1) - (j == i); batched x[10], y[9];"
                             "kernel k(read x; write y) { y[i] = d[i, j] * x[j]; }";
  const char *dump = dumped("unroll", text);
  EXPECT_IN_ORDER(dump, "stage i<9", "%0 = load x+1+table0", "%1 = load x+0+table0", "subtract %0 %1");
  cr_expect_eq(count_of(dump, "multiply"), 0);
  cr_expect_eq(costs_of(text).flops, 9);
}

Test(passes, unroll_computes_only_the_entries_that_are_used) {
  const char *dump = dumped("unroll", "batched x[6], y; kernel k(read x; write y) {"
                                      "let t[i] = x[i] * x[i]; let unused[i] = sin(x[i]); y = t[4]; }");
  EXPECT_IN_ORDER(dump, "%0 = load x+4\n", "%1 = multiply %0 %0\n", "%2 = store y+0 %1\n");
  cr_expect_eq(count_of(dump, "      %"), 3);
}

Test(passes, unroll_keeps_what_only_the_next_entry_of_a_list_reads) {
  const char *dump = dumped("unroll", "batched y; pool p; list l; kernel k(readwrite y; read p via l) {"
                                      "let total = 0; each e in l { y += p(e) * total; total += p(e); } }");
  EXPECT_IN_ORDER(dump, "  each l\n", "store total", "  end\n");
}

Test(passes, colour_keeps_what_enters_a_list_through_all_its_entries) {
  const char *dump = dumped("colour", "batched x[5]; pool p[5], q[5]; list l;"
                                      "kernel k(read x; write p via l; readwrite q via l) { let t[i] = x[i] * x[i];"
                                      "each e in l { p(e)[i] = t[i]; q(e)[i] = 2 * q(e)[i]; } }");
  EXPECT_IN_ORDER(dump, "t.4[5] at 0\n");
  cr_expect_eq(count_of(dump, " at 0\n"), 1, "%s", dump);
}

Test(passes, colour_reuses_memory_whose_contents_are_dead) {
  static const char frame[] = "batched x[70], y[70]; const h[i in 1..70, j in 1..70] = 1 / (i + j);"
                              "kernel k(read x; write y) { alias t{0} = x;"
                              "for n in 1..6 { let t{n}[i] = h[i, j] * t{n - 1}[j]; } y[i] = h[i, j] * t{6}[j] %s; }";
  const char *dump = dumped("colour", formatted(frame, ""));
  EXPECT_IN_ORDER(dump, "scratch 140\n");
  cr_expect_eq(count_of(dump, "  dense\n"), 7);
  EXPECT_IN_ORDER(dumped("colour", formatted(frame, "+ t{1}[i] * t{6}[i]")), "scratch 210\n");
}

Test(passes, costs_of_a_gemm) {
  static const char frame[] = "batched a[3, 5], c[3, 4]; shared b[5, 4];"
                              "kernel k(read a, b; %s c) { c[i, j] %s a[i, k] * b[k, j]; }";
  const costs set = costs_of(formatted(frame, "write", "=")), added = costs_of(formatted(frame, "readwrite", "+="));
  cr_expect(set.flops == 3 * 4 * (5 + 4) && set.instructions == 3 * 4 * 5 && set.bytes == 8 * (15 + 12));
  cr_expect(added.flops == 2 * 3 * 4 * 5 && added.instructions == 3 * 4 * 5 && added.bytes == 8 * (15 + 2 * 12));
  compile_request single = request_for(formatted(frame, "write", "="));
  single.precision = "single";
  cr_expect_eq(row_of(compiled(single).report, "k").bytes, 4 * (15 + 12));
}

Test(passes, costs_leave_out_the_zeros_of_a_sparse_argument) {
  const costs c = costs_of("const eye[i in 0..8, j in 0..8] = i == j; batched a[9, 9] like eye, x[9], y[9];"
                           "kernel k(read a, x; write y) { y[i] = a[i, j] * x[j]; }");
  cr_expect_eq(c.flops, 9);
}

Test(passes, costs_of_maps_and_lists) {
  const char *report = compiled(request_for("pool p[5], q[5]; map m[2]; list l;"
                                            "kernel k(read p via m; increment q via l) {"
                                            "let t[i] = p(m[0])[i] + p(m[1])[i]; when l { let u[i] = t[i] * t[i];"
                                            "each e in l { q(e)[i] += u[i]; } } }"))
                           .report;
  const costs always = row_of(report, "k");
  cr_expect(always.flops == 5 && always.bytes == 2 * (4 + 5 * 8));
  cr_expect_eq(row_of(report, "  when l").flops, 5);
  cr_expect_eq(row_of(report, "  each l").bytes, 4 + 2 * 5 * 8);
}

/* The queue of prefetches is on the stack, and has room for all that one call of a stage asks for. */
Test(passes, a_long_loop_does_not_inherit_the_prefetches_of_a_short_one) {
  const char *code =
      compiled(request_for("batched a[64], b[64], x[60000], y[60000];"
                           "proc f(p, q) { alias t{0} = p;"
                           "for n in 1..24 { let t{n}[i] = p[i] * t{n - 1}[i] + p[i]; } q[i] = t{24}[i]; }"
                           "kernel few(read a; write b) { f(a, b); }"
                           "kernel many(read x; write y) { f(x, y); }"))
          .source;
  static const char declaration[] = "uintptr_t lines[";
  cr_assert_gt(count_of(code, declaration), 0);
  for (const char *at = code; (at = strstr(at, declaration)) != NULL; at++)
    cr_expect_lt(strtol(at + strlen(declaration), NULL, 10), 30000);
}
