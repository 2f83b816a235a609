/* The man pages and the completion offer all that --help does. */
#include "../support/program.h"

typedef struct program {
  const char *name, *page, *completion;
} program;

static const program seissolc = {"seissolc", BUILD_DIR "/packaging/seissolc.1", SOURCE_DIR "/packaging/seissolc.bash"};
static const program tensorgen = {"tensorgen", BUILD_DIR "/tensorgen/tensorgen.1",
                                  SOURCE_DIR "/tensorgen/packaging/tensorgen.bash"};

ScratchSuite(manuals);

/* What the shell text `filter` finds in --help, a word on each line. */
static const char *from_help(const program *p, const char *filter) {
  return run_well(formatted("'" BUILD_DIR "/bin/%s' --help | %s | sort -u", p->name, filter)).out;
}

static const char *options(const program *p) { return from_help(p, "grep -oE -- '--[a-z][a-z-]*'"); }

static const char *commands(void) {
  return from_help(&seissolc, "grep -oE '^(usage:)? +seissolc [a-z]+( [|] [a-z]+)*' | sed 's/.*seissolc //' | "
                              "grep -oE '[a-z]+'");
}

/* What Tab offers at the end of the program's name and those shell words. */
static const char *offered(const program *p, const char *words) {
  return run_well(formatted("bash -c 'source \"$0\"; COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1)); \"_$1\"; "
                            "printf \"%%s\\n\" \"${COMPREPLY[@]}\"' '%s' %s %s",
                            p->completion, p->name, words))
      .out;
}

static const char *first_line(const char *text) { return formatted("%.*s", (int)strcspn(text, "\n"), text); }

static void expect_all(const char *words, int at_least, const char *text, const char *where) {
  cr_assert_geq(count_lines(words), at_least, "--help was not understood: %s", words);
  write_text("text", text);
  for (const char *at = words; *at != '\0'; at = strchr(at, '\n') + 1) {
    const outcome o = run(formatted("grep -E -- '(^|[ [])%s([] ,]|$)' text", first_line(at)));
    cr_expect_eq(o.status, 0, "%s lacks %s", where, first_line(at));
  }
}

/* The lines that head a page's entries. */
static const char *entries(const program *p) {
  return run_well(formatted("sed -nE '/^\\.TP/{n; s/\\\\-/-/g; s/\\\\f.|\"/ /g; p}' '%s'", p->page)).out;
}

Test(manuals, the_man_pages_have_every_option_and_command) {
  expect_all(options(&seissolc), 12, entries(&seissolc), seissolc.page);
  expect_all(commands(), 4, entries(&seissolc), seissolc.page);
  expect_all(options(&tensorgen), 12, entries(&tensorgen), tensorgen.page);
}

Test(manuals, the_man_pages_are_well_formed) {
  if (run("groff --version").status != 0) cr_skip_test("there is no groff");
  cr_expect_str_empty(run_well(formatted("groff -man -ww -z -Tutf8 '%s' '%s'", seissolc.page, tensorgen.page)).err);
}

Test(manuals, completion_has_every_option_and_command) {
  const char *names = commands(), *all = offered(&seissolc, "config.yaml --");
  for (const char *at = names; *at != '\0'; at = strchr(at, '\n') + 1) {
    all = formatted("%s%s", all, offered(&seissolc, formatted("%s --", first_line(at))));
  }
  expect_all(options(&seissolc), 12, all, seissolc.completion);
  expect_all(names, 4, offered(&seissolc, "''"), seissolc.completion);
  expect_all(options(&tensorgen), 12, offered(&tensorgen, "--"), tensorgen.completion);
}

Test(manuals, completion_fits_the_place) {
  write_text("prague 1.yaml", "");
  write_text("prague.txt", "");
  cr_expect_str_eq(offered(&seissolc, "pr"), "proxy\nprague 1.yaml\n");
  cr_expect_str_eq(offered(&seissolc, "proxy --precision s"), "single\n");
  cr_expect_str_eq(offered(&seissolc, "proxy --o"), "--order\n");
  cr_expect_str_eq(offered(&seissolc, "config.yaml --o"), "--output\n");
}
