/* Bad programs: each gets its cause, and a caret at the right place. */
#include "compiling.h"

CompilerSuite(errors);

typedef const char *const bad_program[2];

static void expect_errors(const char *before, const char *after, bad_program *programs, int count) {
  for (int i = 0; i < count; i++) expect_error(formatted("%s\n%s\n%s", before, programs[i][0], after), programs[i][1]);
}

static const char declarations[] = "const c[2] = {1, 2}; const eye[i in 0..2, j in 0..2] = i == j;\n"
                                   "batched s, x[3], y[3], a[3, 4], thin[3, 3] like eye; shared g;\n"
                                   "pool p[3], other[3]; map m[2], n; list l, more;";

Test(errors, in_syntax) {
  static bad_program programs[] = {
      {"def a = 1@\ndef b = 2;", "expected ';'"},
      {"def a = (1 + 2@;", "expected ')', not ';'"},
      {"def a = 1 + @;", "expected an expression"},
      {"def a = 1 +@", "but the file ends"},
      {"def a = @$;", "no meaning here"},
      {"@// a comment", "expected a statement"},
      {"def a = @1e999;", "too large"},
      {"include @\"open;", "no closing quote"},
      {"include @other;", "a file name in quotes"},
      {"module m @{", "never closed"},
      {"for i @= 0..3 {}", "expected 'in'"},
      {"def b = 1; if b{ def @c = 1; }", "a block needs a space"},
      {"kernel k(@) {}", "read, write, readwrite, increment, min or max"},
      {"kernel k(write x) { x @* 2; }", "'=', '+=' or '-='"},
      {"require 1, @2;", "a message in quotes"},
  };
  expect_errors("# A comment.", "", programs, COUNT_OF(programs));
}

Test(errors, in_definitions) {
  static bad_program programs[] = {
      {"def speed = 1; def b = @sped;", "did you mean 'speed'?"},
      {"def @x = 1;", "defined already"},
      {"def b = 1 @/ 0;", "not a finite number"},
      {"def b = @sqrt(-1);", "not a finite number"},
      {"def b = @s;", "known at compile time"},
      {"def b = c[@2];", "runs from 0 to 1"},
      {"def b = @c[0, 0];", "needs 1 subscripts, not 2"},
      {"def f(u) = u; def b = @f(1, 2);", "takes 1 argument"},
      {"def f(@2) = 1;", "a parameter's name"},
      {"def b = sum(@3, 1);", "expected a range"},
      {"@require 1 > 2, \"my own words\";", "my own words"},
      {"module inner { param @b = 1; }", "top level"},
      {"include @\"absent.tg\";", "cannot read absent.tg"},
      {"include @\".\";", "is not a file"},
      {"batched b[@0];", "at least 1"},
      {"batched b[@1.5];", "a whole number"},
      {"batched @b(3);", "square brackets"},
      {"batched b[3] like @eye;", "the same extents"},
      {"pool b[3, 3] like @eye;", "only a batched or shared"},
      {"batched @b padded;", "only a pool"},
      {"batched b{1}, @b{1};", "'b{1}' is defined already"},
      {"batched b{@-1};", "cannot be negative"},
      {"const b{1} = 1; def d = @b{2};", "'b{2}' is not defined"},
      {"@local b;", "inside a kernel"},
      {"@s = 1;", "inside a kernel"},
      {"@[0] = 1;", "a constant's block"},
      {"const b[2] { @s = 1; }", "takes entries"},
      {"const b[2] { [@2] = 1; }", "runs from 0 to 1"},
      {"const b[3] = {@1, 2};", "3 entries, but 2 are given"},
      {"const b[@3] = 1;", "named subscripts"},
      {"const b[2, 2] = @inverse(eye);", "square constant"},
      {"const b[2, 2] = {1, 2, 2, 4}; const d[2, 2] = @inverse(b);", "singular"},
      {"alias b = @3;", "use def for a number"},
      {"alias b = @x[0, 0];", "this many dimensions"},
      {"@x();", "not a proc"},
      {"proc f(u) {} @f();", "takes 1 argument"},
  };
  expect_errors(declarations, "", programs, COUNT_OF(programs));
  expect_error("@def nothing = 0;", "has no kernel");
}

Test(errors, in_statements) {
  static bad_program programs[] = {
      {"y[i] = a[i, @i];", "extent 4 here, but 3 earlier"},
      {"y[i] = @a[i];", "needs 2 subscripts, not 1"},
      {"y[i] = @a[i, j];", "write sum[j](...)"},
      {"y[i] = x[i] * @a[i, j];", "index 'j' is in no other factor"},
      {"y[i] = sum[@k](x[i]);", "does not appear"},
      {"y[i] = sum[@1](x[i]);", "expected an index"},
      {"y[i] = a[0, i in 2..@4];", "runs from 0 to 3"},
      {"y[i] = a[0, @i in 2..1];", "slice is empty"},
      {"def i = 0; y[j] = x[@i in 0..2];", "is a number here"},
      {"y[i] = x[i] @== 1;", "only on numbers known at compile time"},
      {"y[i] = @s ? 1 : 2;", "known at compile time"},
      {"y[i] = x[i] @/ 0;", "not a finite number"},
      {"y[i] = @max(x[i]);", "takes 2 arguments"},
      {"y[i] = @x(i);", "square brackets"},
      {"y[i] = @g;", "not an argument of kernel 'k'"},
      {"y[i] = @p[i];", "reached through a map"},
      {"y[i] = p(@x[0])[i];", "neither a map nor"},
      {"y[i] = p(@n)[i];", "after 'via'"},
      {"y[i] = @m[0];", "not a tensor of values"},
      {"let t[i, @i] = x[i];", "cannot repeat an index"},
      {"let t[i, @j] = x[i];", "gives this index an extent"},
      {"let t{0} = s; y[i] = @t;", "needs a number in braces"},
      {"@c[0] = s;", "'c' is a constant"},
      {"local t[3]; t[0] = s; @y[i] = t[i];", "have not been written"},
      {"local t; @t += s;", "have not been written"},
      {"@batched b;", "outside a kernel"},
      {"@kernel inner(write y) {}", "cannot be inside a kernel"},
  };
  expect_errors(formatted("%s kernel k(write y; read s, x, a; read p via m) {", declarations), "}", programs,
                COUNT_OF(programs));
}

Test(errors, in_descriptors) {
  static bad_program programs[] = {
      {"kernel k(@update s) {}", "expected read, write"},
      {"kernel k(read @c) {}", "cannot be an argument"},
      {"kernel k(read @m) {}", "belongs after 'via'"},
      {"kernel k(read @p) {}", "a pool needs 'via'"},
      {"kernel k(read @x via m) {}", "only a pool"},
      {"kernel k(read @p via x) {}", "not a map or a list"},
      {"kernel k(write @g) {}", "every element would write"},
      {"kernel k(write @thin) {}", "read-only"},
      {"kernel k(read s; write @s) {}", "described twice"},
      {"kernel k(read p via m; increment @p via n) {}", "depend on the order"},
      {"kernel k(read s) { @s = 1; }", "this writes 's'"},
      {"kernel k(write s) { @s += 1; }", "have not been written"},
      {"kernel k(increment s) { @s = 1; }", "declares as 'increment'"},
      {"kernel k(increment s; write y) { @y[i] = s; }", "this reads 's'"},
      {"kernel k(write p via n) { @p(n)[i] += 1; }", "declares as 'write'"},
      {"kernel k(min @s) {}", "'min' is for a pool through a map"},
      {"kernel k(min p via m; max @p via n) {}", "'p' takes a min, so any other access"},
      {"kernel k(read p via m; max @p via n) {}", "'p' takes a max, so any other access"},
      {"kernel k(readwrite s) { @s max= 1; }", "write x = max(x, ...)"},
      {"kernel k(increment p via n) { @p(n)[i] min= 1; }", "'min=' needs 'p' declared as 'min'"},
      {"kernel k(max p via n) { @p(n)[i] min= 1; }", "declares it as 'max'"},
      {"kernel k(max p via n) { @p(n)[i] += 1; }", "takes only 'max='"},
      {"kernel k(max p via n; write x) { @x[i] = p(n)[i]; }", "takes only 'max='"},
      {"kernel k(max p via n) { @p(n)[0] max= 1; }", "must be written whole"},
      {"kernel k(max p via n) { p(n)[i] max @1; }", "expected '='"},
      {"kernel k(max p via n; read x) { p(n)[i] max= x[i]; } adjoint r(write x; read @p) of k;", "has no adjoint"},
      {"kernel k(readwrite s) { s = 2 * s; } adjoint r(@max s) of k;", "expected read, write, readwrite, increment or"},
      {"kernel k(write p via n) { @p(n)[0] = 1; }", "must be written whole"},
      {"kernel k(write p via n; read other via m) { @p(m[0])[i] = 1; }", "does not declare 'p via m'"},
      {"kernel k(write s; read @x) { s = 1; }", "never uses 'x'"},
      {"kernel k(write s; readwrite @x) { s = x[0]; }", "never writes 'x'"},
      {"kernel k(write @x) { x[0] = 1; }", "leaves part of 'x' unwritten"},
      {"kernel k(write s) { s = 1; } kernel @k(write s) {}", "already a kernel named 'k'"},
      {"batched b{1}, b_1; kernel k(read b, @b_1) {}", "two arguments would be named 'b_1'"},
  };
  expect_errors(declarations, "", programs, COUNT_OF(programs));
}

static const char with_lists[] = "kernel k(readwrite y; read x; readwrite p via l, n; read other via more) {";

Test(errors, where_a_list_would_change_an_element_without_an_entry) {
  static bad_program programs[] = {
      {"when l { @y[i] += x[i]; }", "elements that have no entry"},
      {"each e in l { @y[i] = p(e)[i]; }", "elements that have no entry"},
      {"each e in l { @y[i] += p(e)[i] + x[i]; }", "elements that have no entry"},
      {"each e in l { @y[i] += cos(p(e)[i]); }", "elements that have no entry"},
      {"each e in l { @y[i] += p(n)[i]; }", "elements that have no entry"},
      {"each e in l { let t[i] = p(e)[i]; t[0] = 1; @y[i] += t[i]; }", "elements that have no entry"},
      {"when l { let t = 0; each e in l { @t += 1; } }", "elements that have no entry"},
      {"each e in l { @p(n)[i] = p(e)[i]; }", "through the list's entry"},
      {"each e in l { each @f in l {} }", "the only nesting allowed"},
      {"when l { each @e in more {} }", "the only nesting allowed"},
      {"when l { @when l {} }", "the only nesting allowed"},
      {"each e in @n {}", "not a list"},
  };
  expect_errors(formatted("%s %s", declarations, with_lists), "}", programs, COUNT_OF(programs));
}

Test(errors, where_a_block_would_change_an_element_whose_condition_is_0) {
  static bad_program programs[] = {
      {"let t = x[0]; when t { @y[i] += x[i]; }", "would change 'y' where 't' is 0"},
      {"let t = x[0]; when t { @y[i] = t * x[i]; }", "would change 'y' where 't' is 0"},
      {"each e in l { let t = p(e)[0]; when t { @y[i] += p(e)[i]; } }", "would change 'y' where 't' is 0"},
      {"each e in l { let t = p(e)[0]; when t { @p(e)[i] += t * x[i]; } }", "cannot be written under a condition"},
      {"each e in l { let t = x[0]; @when t {} }", "needs a factor read through the entry"},
      {"let t = x[0]; each e in l { @when t {} }", "needs a factor read through the entry"},
      {"let t = x[0]; when t { @when t {} }", "directly inside another 'when'"},
      {"let t = x[0]; when t { each @e in l {} }", "the only nesting allowed"},
      {"local t; @when t {}", "have not been written"},
      {"let t[i] = x[i]; when @t {}", "nor a temporary without indices"},
  };
  expect_errors(formatted("%s %s", declarations, with_lists), "}", programs, COUNT_OF(programs));
  expect_error("batched x, y; kernel k(read x; readwrite y) { let t = x > 0; @when t { y += t * x; } }\n"
               "adjoint back(write x; readwrite y) of k;",
               "cannot pass through a 'when' on a number");
}

Test(errors, spare_what_vanishes_without_an_entry) {
  compiled(request_for(formatted("%s %s when l { let t[i] = cos(x[i]); each e in l { let u[i] = 2 * p(e)[i];"
                                 "y[i] -= u[i] * t[i]; p(e)[i] = t[i] + p(n)[i]; } }"
                                 "each e in more { y[i] += other(e)[i] * y[i]; } p(n)[i] = y[i]; }",
                                 declarations, with_lists)));
}

Test(errors, name_the_included_file_and_count_any_line_end) {
  static const char *const ends[] = {"\n", "\r\n", "\r"};
  for (int i = 0; i < COUNT_OF(ends); i++) {
    write_text("part.tg", formatted("\xEF\xBB\xBF# One%s%s\tdef a = ?;%s", ends[i], ends[i], ends[i]));
    cr_expect_str_eq(try_to_compile(request_for("include \"part.tg\";")).error,
                     "part.tg:3:10: error: expected an expression, not '?'\n  \tdef a = ?;\n  \t        ^");
  }
}

Test(errors, show_the_part_of_a_long_line_that_matters) {
  const char *error = try_to_compile(request_for(formatted("%5000sdef a = wrong;%5000s", "", ""))).error;
  expect_contains(error, "test.tg:1:5009: error: 'wrong' is not defined");
  const char *line = strchr(error, '\n'), *caret_line = strrchr(error, '\n');
  cr_expect_eq(strstr(line, "wrong") - line, strchr(caret_line, '^') - caret_line);
  cr_expect_lt(strlen(error), 400);
}

Test(errors, in_single_precision_for_a_constant_that_overflows) {
  compile_request request = request_for("batched x; kernel k(readwrite x) { x = 1e60 * x; }");
  compiled(request);
  request.precision = "single";
  expect_contains(try_to_compile(request).error, "too large for single precision");
}

static const char *repeated(const char *part, int count) {
  const char *half = count < 2 ? "" : repeated(part, count / 2);
  return formatted("%s%s%s", half, half, count % 2 == 1 ? part : "");
}

/* Without its limit, each of these would overflow the stack or run far past the suite's timeout. */
Test(errors, at_the_limits) {
  write_text("self.tg", "include \"self.tg\";");
  write_bytes("wide.tg", "d\0e\0f\0", 6);
  const char *const programs[][2] = {
      {"include \"self.tg\";", "nests more than 400 deep"},
      {"include \"wide.tg\";", "save it as UTF-8"},
      {"def f(n) = f(n); def a = f(1);", "nests more than 400 deep"},
      {"proc p() { p(); } p();", "nests more than 400 deep"},
      {formatted("def a = %s1;", repeated("(", 100000)), "nests more than 400 deep"},
      {formatted("def a = %s1;", repeated("1 + ", 100000)), "nests more than 400 deep"},
      {repeated("if 1 { ", 100000), "nests more than 400 deep"},
      {"for i in 0..1e7, j in 0..1e7 {}", "too much work"},
      {"const a[3000, 3000] {} const b[3000, 3000] = inverse(a);", "too much work"},
      {"batched x[4096, 4096]; kernel k(write x) { for n in 1..100000 { x[i, j] = n; } }", "too much work"},
      {"batched x[4096, 4097];", "more than 16777216 entries"},
      {formatted("batched x[%s1];", repeated("1, ", 16)), "rank 17"},
      {"batched x[400], y; kernel k(read x; write y) { let t[i, j] = x[i] * x[j]; y = t[i, j] * t[j, i]; }",
       "split the kernel"},
  };
  for (int i = 0; i < COUNT_OF(programs); i++) {
    const char *error = try_to_compile(request_for(programs[i][0])).error;
    cr_assert_not_null(error, "this was accepted: %.200s", programs[i][0]);
    expect_contains(error, programs[i][1]);
  }
  const char *sum = "0";
  for (int i = 0; i < 33; i++) sum = formatted("%s + x[i%d] * x[i%d]", sum, i, i);
  expect_contains(
      try_to_compile(request_for(formatted("batched x[2], y; kernel k(read x; write y) { y = %s; }", sum))).error,
      "at most 32 indices");
}
