/* The tensorgen command, as a user runs it. */
#include "../support/program.h"

#include <sys/stat.h>

ScratchSuite(command);

static const char good[] = "param n = 3;\nbatched x[n];\nkernel twice(readwrite x) { x[i] = x[i] + x[i]; }\n";

Test(command, writes_the_source_the_header_and_the_files_read) {
  cr_assert_eq(mkdir("my folder", 0700), 0);
  write_text("my folder/my-sum.tg", "include \"part.tg\";");
  write_text("my folder/part.tg", good);
  const outcome o = run_well("'my folder/my-sum.tg' -D n=5 -o k.c --header k.h --depfile k.d --precision single");
  cr_expect(o.out[0] == '\0' && o.err[0] == '\0');
  expect_contains(read_text("k.c"), "const tg_program my_sum =");
  expect_contains(read_text("k.h"), "readwrite x[5]");
  expect_contains(read_text("k.h"), "my_sum_twice(int64_t elements, float *x_, tg_error *err)");
  cr_expect_str_eq(read_text("k.d"), "k.c: my\\ folder/part.tg my\\ folder/my-sum.tg\n");
}

Test(command, prints_only_what_is_asked_for) {
  write_text("a.tg", good);
  cr_expect_str_empty(run_well("a.tg").out);
  expect_contains(run_well("a.tg --report").out, "\ntwice ");
  const char *all = run_well("a.tg --dump all").out;
  expect_contains(all, "# after parse\n(BLOCK");
  expect_contains(all, "# after colour\nkernel twice");
  expect_contains(run_well("--help").out, "usage: tensorgen");
  expect_contains(run_well("--version").out, "tensorgen ");
}

Test(command, leaves_the_outputs_alone_after_an_error) {
  write_text("a.tg", formatted("%soops", good));
  write_text("old.c", "precious");
  const outcome o = run("a.tg -o old.c --header new.h --depfile new.d --report --dump all");
  cr_expect(o.status == 2 && o.out[0] == '\0' && !exists("new.h") && !exists("new.d"));
  expect_contains(o.err, "a.tg:4:5: error: ");
  cr_expect_str_eq(read_text("old.c"), "precious");
}

Test(command, refuses_bad_arguments) {
  static const char *const cases[][2] = {
      {"", "give one .tg file"},
      {"a.tg a.tg", "give one .tg file"},
      {"absent.tg", "cannot read absent.tg"},
      {"a.tg --fast", "--fast"},
      {"a.tg --backend gpu", "unknown back end 'gpu'"},
      {"a.tg --arch z80", "unknown architecture 'z80'"},
      {"a.tg --precision half", "unknown precision 'half'"},
      {"a.tg --dump everything", "unknown stage 'everything'"},
      {"a.tg --name 2d", "cannot be a name in C"},
      {"a.tg -D n", "NAME=NUMBER"},
      {"a.tg -D n=3x", "NAME=NUMBER"},
      {"a.tg -D m=3", "no param named 'm'"},
  };
  write_text("a.tg", good);
  for (int i = 0; i < COUNT_OF(cases); i++) expect_refusal(formatted("%s -o k.c", cases[i][0]), cases[i][1]);
  expect_refusal("a.tg --depfile k.d", "--depfile needs --output");
  expect_refusal("a.tg -o k.c --header k.c", "each need a file of their own");
  cr_expect(!exists("k.c") && !exists("k.d"));
}

Test(command, never_overwrites_a_file_that_it_read) {
  write_text("a.tg", "include \"b.tg\";");
  write_text("b.tg", good);
  cr_expect_eq(run("a.tg -o k.c --header ./b.tg").status, 2);
  cr_expect_str_eq(read_text("b.tg"), good);
  cr_expect(!exists("k.c"));
}

Test(command, says_when_it_cannot_write) {
  write_text("a.tg", good);
  const outcome o = run("a.tg -o absent/k.c");
  cr_expect_eq(o.status, 1);
  expect_contains(o.err, "cannot write absent/k.c");
}
