/* Named groups of descriptors. */
#include "compiling.h"

CompilerSuite(groups);

static const char declarations[] = "batched x, y; pool p[1]; map m[1];\n";

static const char *checked(const char *text) { return dumped("check", formatted("%s%s", declarations, text)); }

Test(groups, stand_for_their_descriptors_and_add_up) {
  const char *body = "{ y = x * p(m[0])[0]; p(m[0])[0] = x; }";
  const char *plain = formatted("%s", checked(formatted("kernel k(write y; readwrite p via m; read x) %s", body)));
  cr_expect_str_eq(
      checked(formatted("group taking(read p via m; read x); group giving(write p via m; read x);"
                        "group both(taking if 2 > 1; write absent if 0; giving); kernel k(write y; both) %s",
                        body)),
      plain);
}

Test(groups, mean_the_names_where_they_are_defined) {
  const char *dump = checked("alias outer = x; group g(read x);"
                             "module a { batched x[2]; kernel k(g; write y) { y = outer; } }");
  cr_expect(strstr(dump, "batched x\n") != NULL, "%s", dump);
}

Test(groups, serve_an_adjoint_whose_tapes_are_marked) {
  const compile_result r = compiled(request_for("batched x, before; group taping(tape before);"
                                                "kernel k(readwrite x; write before) { before = x; x = x * x; }"
                                                "adjoint r(readwrite x; taping) of k;"));
  int tapes = 0;
  for (int n = 0; n < r.program->kernels.count; n++) {
    const kernel *k = r.program->kernels.at[n];
    for (int i = 0; i < k->argument_count; i++) {
      const tensor *t = k->tensors.at[i];
      cr_expect_eq(t->declared->is_tape, strcmp(t->name, "before") == 0, "%s of %s", t->name, k->name);
      tapes += t->declared->is_tape;
      if (strcmp(t->name, "x_bar") == 0) cr_expect_str_eq(t->adjoint_of, "x");
      if (strcmp(t->name, "x_bar") != 0) cr_expect_null(t->adjoint_of);
    }
  }
  cr_expect_eq(tapes, 2);
}

Test(groups, leave_their_word_free_for_a_tensor) {
  cr_expect(strstr(checked("batched group; kernel k(write group) { group = 1; }"), "write group") != NULL);
}

Test(groups, that_make_no_sense_are_refused) {
  const char *const cases[][2] = {
      {"kernel k(@x) {}", "'x' is not a group"},
      {"kernel k(@read) {}", "name the tensors after 'read'"},
      {"group taking(read x); kernel k(@takin) {}", "did you mean 'taking'"},
      {"group g(read x); kernel k(g; read @x) {}", "described twice"},
      {"group g(increment @x); kernel k(read x; g) {}", "is incremented"},
      {"group g@(g); kernel k(g) {}", "deep"},
      {"kernel k(write y) { group @g(read x); }", "cannot be inside a kernel"},
      {"group g(read x); kernel k(write y) { y = @g; }", "'g'"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
    expect_error(formatted("%s%s", declarations, cases[i][0]), cases[i][1]);
}
