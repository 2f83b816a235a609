/* init and reference. check_schema.py has the schema. */
#include "../support/program.h"

ScratchSuite(manuals);

Test(manuals, the_committed_reference_is_up_to_date) {
  cr_expect(strcmp(run_well("reference").out, read_text(SOURCE_DIR "/docs/reference.md")) == 0,
            "the keys have changed; run: build/bin/seissolc reference > docs/reference.md");
}

Test(manuals, output_that_cannot_be_written_is_a_failure) {
  if (!exists("/dev/full")) cr_skip_test("this system has no /dev/full");
  static const char *const commands[] = {"schema", "reference", "--version"};
  for (int i = 0; i < COUNT_OF(commands); i++) {
    const outcome o = run_after("sh -c 'exec \"$0\" \"$@\" >/dev/full'", commands[i]);
    cr_expect_eq(o.status, 1, "%s", commands[i]);
    expect_contains(o.err, "cannot write to standard output: No space left");
  }
}

/* Quick builds lack the default order. */
Test(manuals, the_starter_config_runs) {
  run_well("init");
  cr_expect_str_eq(run_well("config.yaml --check --set order=4").err, "");
  run_well("config.yaml --set end_time=0.02 --set order=4");
  cr_expect(exists("out/receivers/near.csv"));
}

Test(manuals, the_defaults_that_the_starter_shows_can_be_uncommented) {
  run_well("init -o a.yaml");
  const char *text = read_text("a.yaml"), *edited = "";
  for (const char *at = text; *at != '\0'; at = strchr(at, '\n') + 1) {
    const int indent = (int)strspn(at, " "), length = (int)strcspn(at, "\n");
    const char *after = at + indent + strspn(at + indent, "# ");
    after += strspn(after, "abcdefghijklmnopqrstuvwxyz_");
    const int cut = at[indent] == '#' && after[0] == ':' && after[2] != ' ' ? 2 : 0;
    edited = formatted("%s%*s%.*s\n", edited, indent, "", length - indent - cut, at + indent + cut);
  }
  expect_contains(edited, "\nprecision: double");
  write_text("b.yaml", edited);
  run_well("b.yaml --check --set order=4");
}

Test(manuals, init_overwrites_nothing) {
  write_text("mine.yaml", "precious");
  expect_refusal("init mine.yaml", "mine.yaml: is there already");
  cr_expect_str_eq(read_text("mine.yaml"), "precious");
  expect_refusal("init absent/c.yaml", "cannot write");
  expect_refusal("init a.yaml b.yaml", "takes one file");
  expect_refusal("init -o", "-o needs a value");
  expect_refusal("schema x", "takes no arguments");
}
